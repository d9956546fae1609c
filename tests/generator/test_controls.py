"""Every option is a guarantee. The checks read each sentence's own words, not the features that it reports."""

import random
import re

import pytest

from gvae import InputError

# A triple; its subject's two forms; its verb's base, third person, past, participle and -ing; its object's forms.
TRIPLES = [
    (("dog", "chase", "ball"), "dog dogs", "chase chases chased chased chasing", "ball balls"),
    (("woman", "ride", "horse"), "woman women", "ride rides rode ridden riding", "horse horses"),
    (("child", "eat", "apple"), "child children", "eat eats ate eaten eating", "apple apples"),
    (("auditor", "write", "ledger"), "auditor auditors", "write writes wrote written writing", "ledger ledgers"),
    (("man", "throw", "frisbee"), "man men", "throw throws threw thrown throwing", "frisbee frisbees"),
]
CHOICES = {
    "tense": ["present", "past", "future"],
    "aspect": ["simple", "progressive", "perfect", "perfect-progressive"],
    "voice": ["active", "passive"],
    "form": ["sentence", "fragment", "question"],
    "negated": [True, False],
    "subject_number": ["singular", "plural"],
    "object_number": ["singular", "plural"],
    "extras": [False],
    "include": [["park"], ["red", "the"], ["slowly"]],
    "exclude": [["a"], ["young", "in"], ["is", "on"]],
    "length": [(3, 7), (8, 8), (9, 13), (15, 20)],
}
AUXILIARIES = set("is are was were be been being has have had do does did will".split())
SINGULAR_ONLY, PLURAL_ONLY = {"is", "was", "has", "does"}, {"are", "were", "have", "do"}


def words_of(text):
    return re.findall(r"[\w'-]+", text.lower())


def read(sentence, subjects, verbs, objects):
    """Return what the sentence says of its triple."""
    words, tags = words_of(sentence.text), [tag for tag in sentence.tree.tags() if tag[0].isalpha()]
    subject, verb, target = (next(i for i, w in enumerate(words) if w in own) for own in (subjects, verbs, objects))
    assert min(subject, target) < verb < max(subject, target)
    passive = target < subject
    assert not passive or (words[verb] == verbs[3] and "by" in words[verb:subject])
    chain = [word for word in words[:verb] if word in AUXILIARIES]
    first = chain[0] if chain else words[verb]
    is_plural = words[min(subject, target)] == (objects if passive else subjects)[1]
    assert first not in (SINGULAR_ONLY | {verbs[1]} if is_plural else PLURAL_ONLY | {verbs[0]})
    top = sentence.tree.children[0]
    is_finite = first != "being" if chain else tags[verb] in ("VBZ", "VBP", "VBD")
    is_past = first in ("was", "were", "had", "did", verbs[2])
    is_perfect = bool({"has", "have", "had"} & set(chain))
    is_ongoing = "being" in chain or words[verb] == verbs[4]
    return {
        "tense": "future" if first == "will" else None if not is_finite else "past" if is_past else "present",
        "aspect": "-".join(["perfect"] * is_perfect + ["progressive"] * is_ongoing) or "simple",
        "voice": "passive" if passive else "active",
        "form": "question"
        if sentence.text[-1] == "?"
        else "sentence"
        if is_finite and top.label == "S"
        else "fragment",
        "negated": "not" in words,
        "subject_number": "plural" if words[subject] == subjects[1] else "singular",
        "object_number": "plural" if words[target] == objects[1] else "singular",
    }


def test_random_options_hold_in_every_sentence(generator):
    rng, n_answered = random.Random(0), 0
    for seed in range(600):
        svo, *forms = rng.choice(TRIPLES)
        forms = [own.split() for own in forms]
        options = {name: rng.choice(values) for name, values in CHOICES.items() if rng.random() < 0.3}
        try:
            sentences = generator.generate(svo, seed=seed, **options)
        except InputError as error:
            assert any(f"{name}=" in str(error) for name in options), error
            continue
        n_answered += 1
        assert len({sentence.text for sentence in sentences}) == len(sentences) > 0
        assert [s.score for s in sentences] == sorted((s.score for s in sentences), reverse=True)
        for sentence in sentences:
            said, words, context = read(sentence, *forms), words_of(sentence.text), (sentence.text, options)
            assert all(said[name] == value for name, value in options.items() if name in said), context
            assert all(sentence.features[name] == said[name] for name in ("tense", "aspect", "voice", "form")), context
            assert "negated" in options or not said["negated"]
            assert "form" in options or said["form"] != "question"
            low, high = options.get("length", (3, 30))
            assert low <= len(words) <= high, context
            assert set(options.get("include", ())) <= set(words), context
            assert not set(options.get("exclude", ())) & set(words), context
            assert words_of(sentence.tree.text) == words
            if options.get("extras") is False:
                bare = AUXILIARIES | set("a an the by not who which that there his her its their".split())
                assert set(words) <= bare.union(*forms), context
                assert all(said[name] == options.get(name, "singular") for name in said if name.endswith("number"))
    assert n_answered > 450


@pytest.mark.parametrize(
    "svo", ["dog,eat,bread", "woman,hold,umbrella", "shelf,contain,vase", "clock,hang on,wall", "tray,feature,carrot"]
)
def test_caption_words_have_an_answer_at_every_length_up_to_16(generator, svo):
    for length in range(4, 17):
        assert generator.generate(svo, length=length, n=1)[0].n_words == length


def test_a_seed_repeats_and_another_seed_differs(generator):
    first, again, other = ([s.text for s in generator.generate("man,ride,horse", seed=seed)] for seed in (1, 1, 2))
    assert first == again != other


def test_a_thousand_distinct_sentences(generator):
    assert len({sentence.text for sentence in generator.generate("man,ride,horse", n=1000)}) == 1000


def test_a_small_grammar_gives_all_that_it_has(generator):
    options = {"extras": False, "tense": "past", "aspect": "simple", "voice": "active", "length": 5}
    texts = {sentence.text for sentence in generator.generate("dog,chase,cat", n=50, **options)}
    assert texts == {f"{a} dog chased {b} cat." for a in ("A", "The") for b in ("a", "the")}


def test_paraphrase_uses_synonyms_only_when_asked(generator):
    def nouns(**options):
        return {
            word for s in generator.generate("cat,sit on,couch", extras=False, **options) for word in words_of(s.text)
        }

    assert {"couch", "sofa"} <= nouns(paraphrase=True)
    assert "sofa" not in nouns()


@pytest.mark.parametrize(
    ("svo", "options", "message"),
    [
        ("dog,,bread", {}, "has no verb"),
        ("dog", {}, "is not a triple"),
        ("man,wear", {}, "needs an object"),
        ("cat,sit on", {}, "needs an object"),
        ("dog,eat,bread", {"length": 2}, "length can be 3-"),
        ("dog,eat,bread", {"length": 15, "extras": False}, "length can be 4-"),
        ("dog,eat,bread", {"length": "9-6"}, "reversed"),
        ("dog,eat,bread", {"n": -1}, "n must be a whole number"),
        ("dog,eat,bread", {"tense": "pats"}, "Did you mean past"),
        ("dog,eat,bread", {"tens": "past"}, "Did you mean tense"),
        ("dog,eat,bread", {"extras": False, "include": "park"}, "extras=false and include=park conflict"),
        ("dog,eat,bread", {"include": "red", "exclude": "red"}, "include and exclude conflict"),
        ("dog,eat,bread", {"object_number": "plural"}, "has no plural"),
        ("dog,sleep", {"voice": "passive"}, "voice=passive conflicts"),
        ("man,have,car", {"voice": "passive"}, "has no passive"),
        ("woman,own,horse", {"aspect": "progressive"}, "names a state"),
        ("dog,eat," + "big " * 400, {}, "over 25 words"),
        ("The dog ate the bread.", {}, "give it as text="),
        ("Yesterday, the dog ate the bread.", {}, "give it as text="),
        ("the dog barked,eat,bread", {}, "as a noun phrase"),
        ("dog,happy,cat", {}, "is not a verb"),
        ("chef,see,boy,cake", {}, "Start it with a preposition"),
        ("the shop,opened in,1990", {}, "may be passive or past"),
        ("chef,donate,cake,to the boy", {"use": "double-object"}, "use=double-object conflicts"),
        ("dog,eat,bread", {"use": "clft"}, "Did you mean cleft"),
        ("dog,eat,bread", {"use": "cleft", "avoid": "cleft"}, "use and avoid conflict"),
        ("dog,eat,bread", {"focus": "object"}, "focus needs"),
        ("dog,eat,bread", {"ask": "the cat"}, "is no part of the main fact"),
        ("dog,eat,bread", {"main": 2}, "past the last fact"),
        ("dog,eat,bread", {"form": "imperative"}, "needs 'you'"),
        ("dog,eat,bread", {"modal": "must", "tense": "past"}, "has no past"),
        ("dog,eat,bread", {"violate": "agreement", "tense": "future"}, "violate=agreement"),
        (",paint,the fence", {"voice": "active"}, "does not say who"),
        ("dog,sleep;" * 9, {}, "paragraph=true"),
        ("Ann,say,(" * 7 + "dog,sleep" + ")" * 7, {}, "nested over 6 deep"),
        ("Ann,say,(dog,sleep", {}, "brackets"),
        ("dog,eat,bread", {"toward": "A dog sleeps."}, "toward needs like"),
    ],
)
def test_an_impossible_request_names_its_cause(generator, svo, options, message):
    with pytest.raises(InputError, match=message) as raised:
        generator.generate(svo, **options)
    assert len(str(raised.value)) < 250


def test_random_requests_are_answered_or_refused_and_never_crash(generator):
    rng = random.Random(0)
    pieces = "dog the a of and on up is be to 's Bob he two 1 - ( ${x} é I not saw glasses cat who a_b dog#2".split()
    pieces += "Ann red has eating can by very , null".split()
    values = [None, "", 0, -1, 3, 2.5, True, "x", "3-", "[4,9]", [], [[1]], {}, "past", "[{voice:passive}]", 1e99]
    values += ["cleft", "subject", "imperative", "question", "passive", "agreement", "on Monday", "must"]
    names = ["use", "ask", "form", "voice", "main", "violate", "modal", "paragraph", "relations", "contractions"]
    names += ["n", "length", "seed", "tense", "negated", "include", "exclude", "conditions", "swap", "subject_number"]
    n_answered = 0
    for _ in range(4000):
        svo = [
            [" ".join(rng.choices(pieces, k=rng.choice([1, 1, 1, 2, 3]))) for _ in range(rng.choice([3, 3, 3, 4]))]
            for _ in range(rng.choice([1, 1, 1, 2]))
        ]
        try:
            sentences = generator.generate(
                svo, **{name: rng.choice(values) for name in rng.sample(names, rng.randint(0, 1))}
            )
        except InputError:
            continue
        n_answered += 1
        assert all(sentence.tree.label == "ROOT" and sentence.text[-1] in ".?" for sentence in sentences)
    assert n_answered > 300
