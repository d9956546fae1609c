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
OWNED = {"yours", "hers", "ours", "theirs"}  # "Mine" is a noun too.
INDEFINITE_THINGS = {"something", "anything", "everything", "nothing"}
# Each question word that stands for a phrase, with the kind of phrase.
QUESTION_ADVERBS = {"where": "place", "when": "time", "why": "reason", "how": "manner"}
QUESTION_PRONOUNS = {"who": "WP", "whom": "WP", "what": "WP", "which": "WDT", "whose": "WP$"}
QUESTION_WORDS = {*QUESTION_PRONOUNS, *QUESTION_ADVERBS}
RELATIVE_WORDS = {"who", "whom", "whose", "which", "that", "where"}
# What each word becomes after "not". The words on the right need it, or a question.
AFTER_NEGATION = {
    **{f"some{end}": f"any{end}" for end in ("", "one", "body", "thing", "where")},
    **{"too": "either", "already": "yet"},
}
NEEDING_NEGATION = {*AFTER_NEGATION.values(), "ever", "anymore"}
DENYING_VERBS = set("deny refuse avoid lack reject doubt prevent forbid fail".split())  # These allow "any" too.
NEGATIVE_WORDS = set("no none nobody nothing nowhere neither nor hardly scarcely barely seldom rarely".split())

# Each determiner's number; None goes with both.
DETERMINERS: dict[str, str | None] = {
    **dict.fromkeys(["the", "some", "any", "no", "all", "enough", "more", "most", "such", *POSSESSIVES]),
    **dict.fromkeys(["a", "an", "this", "that", "each", "every", "another", "either", "neither"], "singular"),
    **dict.fromkeys(["one", "1", "much"], "singular"),
    **dict.fromkeys(["these", "those", "both", "several", "many", "few", "numerous", "multiple", "various"], "plural"),
}
PREDETERMINERS = {"half", "even", "quite", "twice"}  # "half the house"
QUANTIFIERS = {"any", "every", "each", "no"} | {
    start + end for start in ("any", "every", "no") for end in ("one", "body")
}
ADJECTIVAL_DETERMINERS = set("several many few numerous multiple various much enough more most such".split())
INDEFINITE_DETERMINERS = {"a", "an", "some", "no", "one", "1", "another", *ADJECTIVAL_DETERMINERS} - {"most"}
NUMERALS = set(
    "two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen "
    "nineteen twenty thirty forty fifty sixty seventy eighty ninety hundred thousand million billion trillion dozen "
    "zero".split()
)

ROUGH_WORDS = set("about around over under nearly almost only just roughly approximately exactly".split())
SMALL_COUNTS = "zero one two three four five six seven eight nine ten eleven twelve".split()

PREPOSITIONS = set(
    "aboard about above across after against along alongside amid among amongst around as at atop before behind below "
    "beneath beside besides between beyond by despite down during for from in inside into like near of off on onto "
    "opposite out outside over past round through throughout to toward towards under underneath until up upon via "
    "with within without than per till unlike including since except".split()
)
PARTICLES = set("about along apart around aside away back down forward in off on out over through together up".split())
ADJECTIVAL_LINKS = {"outside", "inside", "past", "opposite", "above", "round", "down"}  # as in "past events"
MOSTLY_VERBS = {"like", "till", "round"}  # In a verb's place, these are no prepositions.
MOSTLY_PARTICLES = set("up out off away back down apart aside together forward".split())
SWITCHES = {"on", "off"}  # particles that are as often prepositions, even after one verb
PLACE_ADVERBS = set(
    "here there home outside inside indoors outdoors upstairs downstairs abroad nearby downtown".split()
)
# These adjectives never stand before their noun.
PREDICATIVES = set("afraid ajar alike alive alone aloof ashamed asleep awake aware afloat ablaze glad ill well".split())
# Words that open a preposition of several words, such as "next to".
PREPOSITION_OPENERS = set("next close adjacent ahead away far left right opposite together instead because due".split())
# These nouns take no article between two prepositions, as in "in front of".
BARE_LINK_NOUNS = set("front top charge behalf spite favor favour place case need lieu back part".split())
PLACE_LINKS = set(
    "aboard above across along alongside amid among around at atop behind below beneath beside between beyond in "
    "inside near next close on opposite outside over under underneath within".split()
)
TIME_LINKS = set("after before during since till until throughout".split())
# Each word that opens a clause, with the kind of phrase that the clause is.
SUBORDINATORS = {
    **dict.fromkeys("when whenever while after before since until till once".split(), "time"),
    **dict.fromkeys("because so".split(), "reason"),
    **dict.fromkeys("if unless although though whereas as even where wherever".split(), "other"),
}
# Each word that places an event in time, with the tense that it calls for, if any.
TIME_WORDS = {
    **dict.fromkeys(["yesterday", "ago", "last"], "past"),
    **dict.fromkeys(["tomorrow", "next"], "future"),
    **dict.fromkeys("today tonight now then soon later earlier every each this all".split(), ""),
}
MONTHS = set("january february march april may june july august september october november december".split())
CONJUNCTIONS = {"and", "or"}
# "Half of the cake is", but "half of the cakes are".
PARTITIVES = set("all some any most none half rest lot lots plenty percent % majority remainder more enough".split())
SORTS = set("kind sort type form style breed variety".split())  # "a kind of dog"
FRACTIONS = set("third quarter fifth tenth two-third three-quarter one-third".split())
MEANS = set("accident chance mistake mail email phone post force default design name far air sea".split())
LIMITS = {"end", "time", "then", "%", "percent", "cent", "half", "third", "points"}  # by the end; by a third
# The preposition by which an event has each circumstance, and the events whose verbs no dictionary derives.
CIRCUMSTANCES = {"place": "in", "location": "in", "year": "in", "date": "on", "cause": "of"}
DEEDS = {"birth": "bear", "death": "die"}
BORN = "born"
NAME_PARTICLES = set("of the de del della di da do du la le von van der den al el bin for upon y &".split())
PAST_MODALS = {"can": "could", "could": "could", "may": "might", "might": "might", "would": "would"}
MODALS = set("can could may might must shall should will would".split())
MODAL_IDIOMS = ("had better", "'d better", "let 's")
NEGATORS = {"not", "n't"}
NEGATIONS = {*NEGATORS, "never"}
BE_FORMS = {"be", "am", "is", "are", "was", "were", "been", "being", "'s", "'re", "'m"}
HAVE_FORMS = {"have", "has", "had", "having", "'ve"}
DO_FORMS = {"do", "does", "did"}
AUXILIARIES = BE_FORMS | HAVE_FORMS | DO_FORMS | MODALS

# The lexicon marks some hundreds of verbs as seldom progressive or passive. These few never are.
MIDDLES = set("have get lack resemble cost weigh equal suit fit become consist belong seem comprise".split())
HOLDING_VERBS = {"contain", "include"}  # These have none if a thing does the holding.
STATIVES = (MIDDLES - {"get", "weigh", "fit", "become"}) | set(
    "own possess contain include know believe understand want need like love hate prefer dislike owe deserve "
    "mean matter exist adore despise recognize recognise see hear".split()
)
# "A herd of cows" names cows.
PORTIONS = {"piece", "slice"}
MEASURES = PORTIONS | set("group couple pair herd flock bunch crowd".split())
# In a scene graph, `poles,is,row` says that there is a row of poles.
AMOUNT_NOUNS = MEASURES | set("row pile stack patch bundle set line cluster".split())
# Adjectives that take an infinitive, so that "able to swim" is not "able to a swim".
INFINITIVE_ADJECTIVES = set(
    "able unable about likely unlikely ready willing unwilling eager supposed used ought".split()
)

# These point outside the sentence, need a phrase after the noun or may deny the triple, so they are never added.
POINTING_WORDS = set(
    "other another same own next last first second third only such certain former latter rest opposite similar "
    "different more most less much few many several multiple numerous various single half whole entire very "
    "there here too also then again else just not n't never so as what which background foreground "
    "empty picture photo photograph image camera view shot frame".split()
)
HUES = set("black white red green blue yellow brown orange pink purple grey gray tan silver gold beige".split())
SHADES = {"light", "dark", "bright", "pale"}
COLOURS = {*HUES, "golden", "dark"} - {"gold", "beige"}
SIZES = set("small little large big tall young old".split())  # They go before any other adjective.
# These come before any other adjective, and after "the".
SINGLING = set("other left right same first last next only main usual most best worst".split())
DENYING_ADJECTIVES = set("false fake alleged possible potential future previous so-called would-be".split())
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
COUNTED_IN_PAIRS = set(
    "scissors shears pliers tongs tweezers binoculars goggles sunglasses eyeglasses headphones jeans pants trousers "
    "leggings overalls pajamas pyjamas".split()
)
FINITE_TAGS = ("VBZ", "VBD", "VBP", "MD")
NATION_ENDINGS = ("ish", "ese", "french", "dutch", "welsh", "swiss")  # "The Irish" are many, with no -s.
ALWAYS_PLURAL = COUNTED_IN_PAIRS | set(
    "belongings surroundings earnings outskirts thanks fries cattle personnel".split()
)
DAY_WORDS = {"yesterday", "today", "tonight", "tomorrow"}
TIME_ADVERBS = DAY_WORDS | set("outside outdoors indoors again together alone here early late".split())
FOCUSING_ADVERBS = set("only even mainly mostly chiefly especially almost nearly just".split())  # "Only Ann came."
LINKING_PARTICIPLES = {"compared", "according", "depending", "owing"}  # They describe no noun before them.
EVENT_ADJECTIVES = set("due prior subsequent contrary early late earlier later high low".split())  # "left due to rain"
SET_OFF_ADVERBS = set("however nevertheless moreover furthermore yes no well indeed otherwise".split())
LINKING_WORDS = {"and", "or", "but", "while", "because", "if", "there", *QUESTION_WORDS}
FUNCTION_WORDS = {*PREPOSITIONS, *NEGATIONS, *AUXILIARIES, *DETERMINERS, *PRONOUNS, *NUMERALS, *LINKING_WORDS}
