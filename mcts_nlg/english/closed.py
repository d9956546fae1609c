"""The closed word classes of English, which no corpus or dictionary needs to supply."""

from typing import NamedTuple


class Pronoun(NamedTuple):
    subject: str
    object: str
    possessive: str
    reflexive: str
    agreement: str  # "first" (am), "third" (is) or "other" (are)


_PERSONAL = [
    Pronoun("I", "me", "my", "myself", "first"),
    Pronoun("you", "you", "your", "yourself", "other"),
    Pronoun("he", "him", "his", "himself", "third"),
    Pronoun("she", "her", "her", "herself", "third"),
    Pronoun("it", "it", "its", "itself", "third"),
    Pronoun("we", "us", "our", "ourselves", "other"),
    Pronoun("they", "them", "their", "themselves", "other"),
]
PRONOUNS = {form.lower(): pronoun for pronoun in _PERSONAL for form in (pronoun.subject, pronoun.object)}
REFLEXIVES = {pronoun.reflexive for pronoun in _PERSONAL} | {"yourselves", "each other", "one another"}
POSSESSIVES = {pronoun.possessive for pronoun in _PERSONAL}
INDEFINITE_PEOPLE = {start + end for start in ("some", "any", "every") for end in ("one", "body")} | {
    "nobody",
    "no one",
}
INDEFINITE_THINGS = {"something", "anything", "everything", "nothing"}
QUESTION_WORDS = {"who", "whom", "what", "which", "whose", "where", "when", "why", "how"}

# Each determiner's number; None goes with both.
DETERMINERS: dict[str, str | None] = {
    **dict.fromkeys(["the", "some", "any", "no", "all", "enough", "more", "most", *POSSESSIVES]),
    **dict.fromkeys(["a", "an", "this", "that", "each", "every", "another", "either", "neither"], "singular"),
    **dict.fromkeys(["one", "1", "much"], "singular"),
    **dict.fromkeys(["these", "those", "both", "several", "many", "few", "numerous", "multiple", "various"], "plural"),
}
ADJECTIVAL_DETERMINERS = {"several", "many", "few", "numerous", "multiple", "various", "much", "enough", "more", "most"}
INDEFINITE_DETERMINERS = {"a", "an", "some", "no", "one", "1", "another", *ADJECTIVAL_DETERMINERS} - {"most"}
NUMERALS = set(
    "two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen "
    "nineteen twenty thirty forty fifty sixty seventy eighty ninety hundred thousand million dozen zero".split()
)

PREPOSITIONS = set(
    "aboard about above across after against along alongside amid among amongst around as at atop before behind below "
    "beneath beside besides between beyond by despite down during for from in inside into like near of off on onto "
    "opposite out outside over past round through throughout to toward towards under underneath until up upon via "
    "with within without than".split()
)
PARTICLES = set("about along apart around aside away back down forward in off on out over through together up".split())
# Words that open a preposition of several words, such as "next to".
PREPOSITION_OPENERS = set("next close adjacent ahead away far left right opposite together instead because due".split())
MODALS = set("can could may might must shall should will would".split())
NEGATIONS = {"not", "n't", "never"}
BE_FORMS = {"be", "am", "is", "are", "was", "were", "been", "being", "'s", "'re", "'m"}
HAVE_FORMS = {"have", "has", "had", "having", "'ve"}
DO_FORMS = {"do", "does", "did"}
AUXILIARIES = BE_FORMS | HAVE_FORMS | DO_FORMS | MODALS

# The lexicon marks some hundreds of verbs as seldom progressive or passive. These few never are.
MIDDLES = set("have get lack resemble cost weigh equal suit fit become consist belong seem comprise".split())
STATIVES = (MIDDLES - {"get", "weigh", "fit", "become"}) | set(
    "own possess contain include know believe understand want need like love hate prefer dislike owe deserve "
    "mean matter exist adore despise recognize recognise see hear".split()
)
# "A herd of cows" names cows.
PORTIONS = {"piece", "slice"}
MEASURES = PORTIONS | set("group couple pair herd flock bunch crowd".split())

# These point outside the sentence, need a phrase after the noun or may deny the triple, so they are never added.
POINTING_WORDS = set(
    "other another same own next last first second third only such certain former latter rest opposite similar "
    "different more most less much few many several multiple numerous various single half whole entire very "
    "there here too also then again else just not n't never so as what which background foreground "
    "empty picture photo photograph image camera view shot frame".split()
)
COLOURS = set("black white red green blue yellow brown orange pink purple grey gray tan silver golden dark".split())
# Saying these of a noun that the corpus has seen with them fits almost any event.
NEUTRAL_WORDS = COLOURS | set("small large big old shirt jacket sweater coat hat glasses suit tie long hair".split())
ACRONYMS = set("tv suv rv atv pc cd dvd ufo ceo dj atm cpu url".split())
# Nobody's looks, origin or state is invented: adjectives for people come from this list alone.
PERSON_ADJECTIVES = set(
    "young younger old older elderly little small tall teenage adult happy smiling laughing professional "
    "bearded blond blonde lone cute".split()
)
# Plurals that name one thing, though a singular with another meaning exists.
PAIRS = set("glasses shorts goods arms clothes stairs".split())
# These have no singular, though lemmatisers give them one.
ALWAYS_PLURAL = set(
    "scissors shears pliers tongs tweezers binoculars goggles sunglasses eyeglasses headphones jeans pants trousers "
    "leggings overalls pajamas pyjamas belongings surroundings earnings outskirts fries cattle personnel".split()
)
TIME_ADVERBS = set(
    "today yesterday tonight tomorrow outside outdoors indoors again together alone here early late".split()
)
LINKING_WORDS = {"and", "or", "but", "while", "because", "if", "there", *QUESTION_WORDS}
FUNCTION_WORDS = {*PREPOSITIONS, *NEGATIONS, *AUXILIARIES, *DETERMINERS, *PRONOUNS, *NUMERALS, *LINKING_WORDS}
