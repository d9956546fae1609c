"""Build the English lexicon from WordNet, the CMU dictionary, lemminflect's inflection table and open text."""

import csv
import functools
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import nltk
from nltk.corpus import cmudict, gutenberg, inaugural, masc_tagged, names, state_union, wordnet

from gvae.io.files import open_text
from mcts_nlg.english import spelling
from mcts_nlg.english.closed import MIDDLES, PREPOSITIONS, STATIVES
from mcts_nlg.fitting.lexicon.usage import count_usage

Usage = Counter[tuple[str, str]]
Line = tuple[str, ...]
_PLAIN = re.compile(r"[a-z]+(-[a-z]+)*")
_KINDS_BY_ANCESTOR = {
    "clothing.n.01": "clothing", "footwear.n.02": "clothing", "spectacles.n.01": "clothing",
    "people.n.01": "people", "social_group.n.01": "people", "vehicle.n.01": "vehicle", "room.n.01": "place",
    "way.n.06": "place", "building.n.01": "place", "geological_formation.n.01": "place",
    "body_part.n.01": "body", "person.n.01": "person", "animal.n.01": "animal", "food.n.01": "food",
}  # fmt: skip
_KINDS_BY_FILE = {
    "person": "person", "animal": "animal", "body": "body", "food": "food", "artifact": "artifact", "plant": "plant",
    "location": "place", "object": "place", "substance": "substance", "time": "time",
}  # fmt: skip
_COUNTED_KINDS = {"person", "people", "animal", "artifact", "vehicle", "clothing", "place", "body", "plant"}
_STATE_FILES = {"verb.stative", "verb.cognition", "verb.emotion", "verb.perception", "verb.possession"}
_INTRANSITIVE_FRAMES = {1, 2, 3, 23}
_TRANSFERS = {"throw.v.01", "transport.v.04"}  # the senses above those of toss and ship
_TRANSITIVE_FRAMES = {8, 9, 10, 11, 14, 15, 16, 17, 18, 19, 20, 21, 24, 25, 30, 31}
# WordNet's frame numbers, by the names of `english.frames.FrameCounts`; "dative" is "gives a coin to him".
_FRAMES = {
    "two_objects": {14}, "dative": {15}, "adjective": {6, 7}, "to": {28}, "ing": {33}, "that": {26}, "whether": {29},
    "object_to": {24}, "object_bare": {25}, "object_adjective": {5},
}  # fmt: skip
_FEMALE = re.compile(r"^(\(.*?\) )?(\w+ ){0,2}(woman|women|female|girl|wife|mother|daughter|sister)\b")
_MALE = re.compile(r"^(\(.*?\) )?(\w+ ){0,3}(man|male|boy|husband|father|son|brother)\b(?! or)")
# The inflection table puts a rarer form first for these.
_PLURALS = {"person": "people", "fish": "fish", "aircraft": "aircraft", "colon": "colons", "graffito": "graffitos"}
_PARTICIPLES = {"bear": "borne", "wake": "woken", "saw": "sawed", "spit": "spat", "fit": "fitted"}
_LEAST_FORMS, _PLURAL_ODDS = 3, 0.1  # the uses in prose that correct that table, and a plural's odds to its singular
_ENOUGH_USES = 4  # counted or bare, for the text to decide whether a noun is mass
_LEAST_BARE = 2  # bare uses that put a never-counted noun in doubt. The table's leave to stand bare counts as one.


def dictionary_lines(nltk_data: str, forms: Usage) -> list[Line]:
    """Return the entries that `english.lexicon` reads. `forms`, from `count_forms`, corrects the inflection table."""
    nltk.data.path.insert(0, nltk_data)
    usage = count_usage(_texts()) + forms
    table = _inflection_table()
    lines = [*_nouns(table["noun"], usage), *_verbs(table["verb"], usage), *_sounds(), *_names(), *_word_lists()]
    lines += [*_synonyms("noun", "n", usage), *_synonyms("verb", "v", usage), *_wider_nouns(usage)]
    return [*lines, *_named_things(), *_doers()]


def _texts() -> Iterator[str]:
    for synset in wordnet.all_synsets():
        yield from (synset.definition(), *synset.examples())
    yield re.sub(r"_\S+", "", masc_tagged.raw())
    yield from (state_union.raw(), inaugural.raw())
    yield from (gutenberg.raw(name) for name in gutenberg.fileids() if not re.match("bible|shakes|milton", name))


def _inflection_table() -> dict[str, dict[str, list[list[str]]]]:
    """Map part of speech and lemma to the spellings of each form. Importing lemminflect would load spaCy if it can."""
    package = find_spec("lemminflect")
    assert package is not None and package.origin is not None
    table: dict[str, dict[str, list[list[str]]]] = {"noun": {}, "verb": {}}
    with open_text(Path(package.origin).parent / "resources" / "infl_lu.csv.gz") as stream:
        for lemma, part, *forms in csv.reader(stream):
            if part in table and _PLAIN.fullmatch(lemma):
                table[part][lemma] = [[s for s in form.split("/") if _PLAIN.fullmatch(s)] for form in forms]
    return table


def _senses(word: str, part: str) -> list[Any]:
    """Return the word's WordNet lemmas, commonest first, without names."""
    return [lemma for lemma in wordnet.lemmas(word, part) if lemma.name() == word]


@functools.cache
def _ancestors(synset: Any) -> frozenset[str]:
    return frozenset({synset.name()}).union(*map(_ancestors, synset.hypernyms()))


def _kind(synset: Any) -> str:
    special = [kind for ancestor, kind in _KINDS_BY_ANCESTOR.items() if ancestor in _ancestors(synset)]
    return special[0] if special else _KINDS_BY_FILE.get(synset.lexname().removeprefix("noun."), "other")


def _main_sense(word: str) -> Any:
    """Triples mostly name things that can be seen, so those senses count more."""
    scored = [
        (
            (lemma.count() + 1) / (rank + 1) ** 0.5 * (1 if _kind(lemma.synset()) == "other" else 4),
            -rank,
            lemma.synset(),
        )
        for rank, lemma in enumerate(_senses(word, "n"))
    ]
    return max(scored)[2] if scored else None


def _nouns(table: dict[str, list[list[str]]], usage: Usage) -> Iterator[Line]:
    listed = {word for word in wordnet.all_lemma_names("n") if _PLAIN.fullmatch(word) and _senses(word, "n")}
    irregular = _irregular_plurals()
    plurals = {word: _plural(word, table.get(word, [[]])[0], irregular[word], usage) for word in listed | set(table)}
    singulars = {
        plurals[word]: word for word in sorted(table, key=lambda word: (word.endswith("f"), usage["any", word], word))
    }
    singulars |= {plural: word for word, plural in _PLURALS.items()}
    for word, plural in plurals.items():
        sense = _main_sense(word)
        kind = _kind(sense) if sense else "other"
        singular = singulars.get(word, word)
        is_plural = singular != word and usage["before_is", word] + usage["counted", word] <= 1 + (
            usage["before_are", word] + usage["any", word] / 50
        )
        traits = _countability(word, plural, table.get(word, [[]])[0], kind, usage) + _person_traits(sense, kind)
        if _PLURALS.get(singular) == word != singular or (
            is_plural and (word not in table or plural == word or not word.endswith("s"))
        ):
            yield "plural", word, singular
            traits = ["plural_only"]
        yield "noun", word, "" if plural == spelling.add_s(word) else plural, kind, " ".join(traits)
        if plural not in (word, spelling.add_s(word)) and plural not in plurals and singulars.get(plural, word) == word:
            yield "plural", plural, word
    for name in wordnet.all_lemma_names("n"):
        first, *rest = name.split("_")
        if len(rest) == 1 and _PLAIN.fullmatch(first + rest[0]) and usage["any", rest[0]] > 5 and _senses(name, "n"):
            kinds = [_kind(lemma.synset()) for lemma in _senses(name, "n")]
            yield "compound", f"{first} {rest[0]}", "food" if "food" in kinds else _kind(_main_sense(name))


def _wider_nouns(usage: Usage) -> Iterator[Line]:
    """Yield what each common noun for a thing is a kind of: a hammer is a tool."""
    for word in filter(_PLAIN.fullmatch, wordnet.all_lemma_names("n")):
        senses = [lemma.synset() for lemma in _senses(word, "n")[:3]] if usage["any", word] >= _LEAST_FORMS else []
        above = {name for sense in senses if _kind(sense) not in ("other", "person") for name in _ancestors(sense)}
        nouns = {name for synset in above for name in wordnet.synset(synset).lemma_names()} - {word}
        if common := sorted(name for name in nouns if usage["any", name] >= _LEAST_FORMS):
            yield "is a", word, *common


def _irregular_plurals() -> defaultdict[str, list[str]]:
    plurals: defaultdict[str, list[str]] = defaultdict(list)
    for plural, *singulars in map(str.split, wordnet.raw("noun.exc").splitlines()):
        for singular in singulars:
            plurals[singular] += [plural] if plural != singular and _PLAIN.fullmatch(plural) else []
    return plurals


def _plural(word: str, spellings: list[str], irregular: list[str], usage: Usage) -> str:
    """`spellings` come from the inflection table, and `irregular` from WordNet."""
    if word in _PLURALS:
        return _PLURALS[word]
    # WordNet also lists learned plurals that few write, so it decides only where the text or a hyphen backs it.
    seen = [plural for plural in irregular if usage["any", plural] or "-" in word]
    if seen and not usage["any", spelling.add_s(word)] and not _senses(seen[0], "v") and spellings[:1] != [word]:
        return max(seen, key=lambda plural: usage["any", plural])
    head, _, rest = word.partition("-")
    if not spellings and rest.count("-") and rest.partition("-")[0] in PREPOSITIONS and _senses(head, "n"):
        return f"{_plural(head, [], [], usage)}-{rest}"
    if not spellings and word.endswith(("sman", "woman", "eman", "rman")):
        return word[:-2] + "en"
    if not spellings and re.search("[^isu]s$", word):
        return word
    others = [s for s in spellings if s != word] or spellings or [spelling.add_s(word)]
    n_regular = 0 if word.endswith("s") else usage["plural", spelling.add_s(word)]
    if others == [word] and n_regular >= max(
        _LEAST_FORMS, _PLURAL_ODDS * usage["singular", word], usage["plural", word]
    ):
        return spelling.add_s(word)  # The table gives "lecture" and "casino" no plural.
    if spellings[:1] == [word] and not any(usage["any", s] > usage["any", word] / 20 for s in others):
        return word
    return max(others, key=lambda plural: usage["any", plural])


def _countability(word: str, plural: str, spellings: list[str], kind: str, usage: Usage) -> list[str]:
    """A noun with neither `count` nor `mass` is in doubt, and takes only "the"."""
    counted, bare = usage["counted", word], usage["bare", word]
    n_singular, n_plural = counted + usage["before_is", word], usage["before_are", word]
    if plural == word and re.search("[^isu]s$", word) and not word.endswith("ics"):
        if n_singular <= n_plural + 1 and (kind != "other" or n_plural or _senses(word[:-1], "n")):
            return ["plural_only"]
    elif (
        plural == word
        and kind in ("people", "animal")
        and n_plural >= max(1, n_singular)
        and n_plural + bare > 4 * counted
    ):
        return ["plural_only"]
    if plural != word:
        counted += usage["determined", plural] // 3
    is_only_bare = not counted and bare + (word in spellings) >= _LEAST_BARE
    is_taken_for_counted = kind == "animal" or (kind in _COUNTED_KINDS - {"person"} and bare < _ENOUGH_USES)
    if is_only_bare and is_taken_for_counted and plural != word:
        return []  # "Poultry" and "immigration" have a sense of a counted kind, but nobody counts them.
    if kind in ("person", "animal") or (spellings and word not in spellings and counted >= bare / 2):
        return ["count"]
    if plural == word:
        return ["count"] if counted > bare else ["mass"]
    if counted + bare >= _ENOUGH_USES:
        concrete = kind in _COUNTED_KINDS
        return ["count"] if counted >= bare * (0.5 if concrete else 1) else ["mass"] if bare >= 2 * counted else []
    if kind == "substance" or (kind == "food" and not counted and word in spellings):
        return ["mass"]
    return ["count"] if kind in _COUNTED_KINDS or counted > bare else []


def _person_traits(sense: Any, kind: str) -> list[str]:
    if kind != "person":
        return []
    ancestors, gloss = _ancestors(sense), sense.definition()
    female = "female.n.02" in ancestors or "mother.n.01" in ancestors or _FEMALE.match(gloss)
    male = "male.n.02" in ancestors or "father.n.01" in ancestors or _MALE.match(gloss)
    return (
        ["female"] * bool(female) + ["male"] * bool(male and not female) + ["relative"] * ("relative.n.01" in ancestors)
    )


def _verbs(table: dict[str, list[list[str]]], usage: Usage) -> Iterator[Line]:
    irregular = defaultdict(list)
    of_others = {form for base, forms in table.items() for spellings in forms for form in spellings if form != base}
    for base in sorted(set(table) | {word for word in wordnet.all_lemma_names("v") if _PLAIN.fullmatch(word)}):
        past, participle, ing, third = (table.get(base, []) + [[]] * 4)[:4]
        past = [form for form in past if not form.endswith("ing")]
        main_past = _past(past or [spelling.add_ed(base)], base, usage)
        main_participle = _PARTICIPLES.get(base) or _participle(participle or [main_past], main_past, usage)
        is_own = usage["participle", base] >= max(_LEAST_FORMS, 2 * usage["participle", main_participle])
        if is_own and base not in of_others:  # "has run", but "has found" is not of "to found"
            main_past, main_participle = base if main_past == spelling.add_ed(base) else main_past, base
        forms = [
            (third or [spelling.add_s(base)])[0],
            main_past,
            main_participle,
            (ing or [spelling.add_ing(base)])[0],
        ]
        for form in {*past, *participle, *ing, *third, *forms} - {base}:
            if form not in forms or base not in spelling.stems(form):
                irregular[form].append(base)
        regular = [spelling.add_s(base), spelling.add_ed(base), forms[1], spelling.add_ing(base)]
        fields = ["" if form == rule else form for form, rule in zip(forms, regular, strict=True)]
        yield "verb", base, *fields, " ".join(_verb_traits(base, forms, usage))
    for form, bases in irregular.items():
        yield "form", form, *sorted(bases, key=lambda base: -usage["any", base])
    yield from _telling_objects({base: table[base] for base in irregular if base in table})


def _past(spellings: list[str], base: str, usage: Usage) -> str:
    """Return the table's first spelling, unless people write the regular one more often."""
    regular = spelling.add_ed(base)
    is_commoner = usage["any", regular] > usage["any", spellings[0]] and spellings[0] != base
    return regular if regular in spellings and is_commoner else spellings[0]


def _participle(spellings: list[str], past: str, usage: Usage) -> str:
    """A regular past is the participle too, unless people write another more often: "shown", but not "blest"."""
    is_commoner = spellings[0].endswith("n") and usage["after_be", spellings[0]] > usage["after_be", past]
    return past if past.endswith("ed") and not is_commoner else spellings[0]


def _telling_objects(verbs: dict[str, list[list[str]]]) -> Iterator[Line]:
    """For a verb such as "saw", which is also the past of another, yield the nouns that speak for its own reading."""
    owners = {form: base for base, forms in verbs.items() for spellings in forms for form in spellings if form != base}
    nouns: dict[str, set[str]] = defaultdict(set)
    for synset in wordnet.all_synsets("n"):
        for form in owners.keys() & re.findall("[a-z]+", synset.definition()):  # a plank is "sawn timber"
            nouns[owners[form]].update(name for name in synset.lemma_names() if _main_sense(name) == synset)
    for base in verbs:
        examples = " ".join(text for lemma in _senses(base, "v")[:1] for text in lemma.synset().examples())
        objects = re.findall(rf"\b{base} (?:an? |the )?([a-z]+)", examples.lower())
        yield "objects", base, *sorted(filter(_PLAIN.fullmatch, nouns[base].union(objects)))


def _verb_traits(base: str, forms: list[str], usage: Usage) -> list[str]:
    senses = _senses(base, "v")
    if not senses:
        return []
    third, past, participle, ing = forms
    n_finite = usage["any", third] + usage["any", past]
    main_file = senses[0].synset().lexname()
    seldom_progressive = usage["after_be", ing] <= n_finite / 100
    is_state = main_file == "verb.stative" or (main_file in _STATE_FILES and n_finite >= 150)
    traits = ["stative"] if base in STATIVES else ["seldom_progressive"] if is_state and seldom_progressive else []
    frames = {frame for lemma in senses[:3] for frame in lemma.frame_ids()}
    seldom_passive = usage["after_be", participle] <= n_finite / 100
    if base in MIDDLES:
        traits.append("no_passive")
    elif (main_file == "verb.stative" and seldom_passive) or not frames & _TRANSITIVE_FRAMES:
        traits.append("seldom_passive")
    if frames <= _TRANSITIVE_FRAMES and not frames & _INTRANSITIVE_FRAMES:
        traits.append("needs_object")
    listed = {frame for lemma in senses for frame in lemma.frame_ids()}
    if "needs_object" in traits and listed & _INTRANSITIVE_FRAMES:
        traits.append("can_stand_alone")  # in a rarer sense: "The balloon inflates."
    if any(_TRANSFERS & _ancestors(lemma.synset()) for lemma in senses[:2]):
        traits.append("transfer")
    return traits + [name for name, numbers in _FRAMES.items() if numbers & listed]


def _sounds() -> Iterator[Line]:
    for word, sounds in cmudict.dict().items():
        vowel = sounds[0][0][0] in "AEIOU"
        guesses = {spelling.looks_vowel_initial(word), spelling.looks_vowel_initial(word.upper())}
        if _PLAIN.fullmatch(word) and guesses != {vowel}:
            yield "sound", word, "an" if vowel else "a"


def _names() -> Iterator[Line]:
    female, male = set(names.words("female.txt")), set(names.words("male.txt"))
    sexes = dict.fromkeys(female, "female") | dict.fromkeys(male, "male") | dict.fromkeys(female & male, "")
    yield from (("name", name.strip().lower(), sex) for name, sex in sexes.items())


def _named_things() -> Iterator[Line]:
    """Yield the kind of each person, place and organisation that WordNet names. A region is singular."""
    for name in wordnet.all_lemma_names("n"):
        lemmas = [lemma for lemma in wordnet.lemmas(name, "n") if lemma.name()[0].isupper()]
        sense = max(lemmas, key=lambda lemma: lemma.count()).synset() if lemmas else None
        if sense and sense.instance_hypernyms():
            is_region = sense.lexname() == "noun.location"
            yield "thing", name.replace("_", " "), "region" if is_region else _kind(sense.instance_hypernyms()[0])


def _doers() -> Iterator[Line]:
    """Yield the verb of each noun that names who does it, as "operator" does, or the doing, as "completion" does."""
    for noun in filter(
        re.compile("[a-z]+(tion|sion|ment|ing|ery|al|th|ance|ence|bly)").fullmatch, wordnet.all_lemma_names("n")
    ):
        related = [other for lemma in _senses(noun, "n")[:3] for other in lemma.derivationally_related_forms()]
        if made := [
            other.name()
            for other in related
            if other.synset().pos() == "v" and other.name()[0] == noun[0] and other.name() != noun
        ]:
            yield "deed", noun, Counter(made).most_common(1)[0][0]
    for noun in filter(re.compile("[a-z]+[eo]r").fullmatch, wordnet.all_lemma_names("n")):
        related = [other for lemma in _senses(noun, "n")[:2] for other in lemma.derivationally_related_forms()]
        verbs = [other.name() for other in related if other.synset().pos() == "v"]
        if made := [verb for verb in verbs if noun[:-2] in (verb, verb[:-1], verb + verb[-1])]:
            yield "doer", noun, made[0]


def _word_lists() -> Iterator[Line]:
    for table, part in (("adjective", "a"), ("adverb", "r")):
        for word in filter(_PLAIN.fullmatch, wordnet.all_lemma_names(part)):
            senses = _senses(word, part)
            if senses:
                others = sum(lemma.count() for other in "nv" for lemma in _senses(word, other))
                yield table, word, "mainly" if sum(lemma.count() for lemma in senses) >= others else ""
    yield from (
        ("phrasal", name.replace("_", " "), "") for name in wordnet.all_lemma_names("v") if name.count("_") == 1
    )


def _synonyms(table: str, part: str, usage: Usage) -> Iterator[Line]:
    words = {word for word in wordnet.all_lemma_names(part) if _PLAIN.fullmatch(word) and len(word) > 2}
    senses = {word: [lemma.synset() for lemma in _senses(word, part)[:3]] for word in words}
    for word, own in senses.items():
        shared = [
            name for sense in own for name in sense.lemma_names() if name != word and sense in senses.get(name, ())
        ]
        shared = sorted(set(shared), key=lambda name: (-usage["any", name], name))
        same = [name for name in shared if senses[name][0] == own[0] and usage["any", name] >= 5][:3]
        near = [name for name in shared if name not in same and usage["any", name] >= 2][:6]
        yield from ((f"{degree} {table}", word, *found) for degree, found in (("same", same), ("near", near)) if found)
