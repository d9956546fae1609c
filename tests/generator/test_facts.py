"""Facts of every kind: pinned cases, and random content whose sentences are read back independently."""

import json
import pickle
import random
import re
from pathlib import Path

import pytest

from gvae import InputError
from mcts_nlg.english.constructions import CONSTRUCTIONS

CASES = [json.loads(line) for line in (Path(__file__).parents[1] / "fixtures" / "cases.jsonl").read_text().splitlines()]
SIMPLE = {"tense": "past", "aspect": "simple", "n": 1}


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["expected"][0])
def test_a_case_has_its_sentence_first(generator, case):
    options = {name: value for name, value in case.items() if name not in ("kind", "expected")}
    assert generator.generate(**options)[0].text in case["expected"]


@pytest.mark.parametrize(
    ("svo", "options", "expected"),
    [
        ("the ox,pull,the cart", SIMPLE | {"subject_number": "plural"}, "The oxen pulled the cart."),
        ("the aunt-in-law,sing", SIMPLE | {"subject_number": "plural"}, "The aunts-in-law sang."),
        ("a number of people,be,late", {}, "A number of people are late."),
        ("half of the cake,be,stale", {}, "Half of the cake is stale."),
        ("Tom and me,visit,she and he", SIMPLE | {"voice": "passive"}, "She and he were visited by Tom and me."),
        ("she,be able to,swim", {}, "She is able to swim."),
        ("she,enjoy,swimming", {}, "She enjoys swimming."),
        ("she,know,that the dog barked", {}, "She knows that the dog barked."),
        ("she,leave,,because it rained", SIMPLE, "She left because it rained."),
        ("Ann,ask,Bob to leave", SIMPLE | {"voice": "passive"}, "Bob was asked by Ann to leave."),
        ("Ann,want,(Ann,win,the race)", {}, "Ann wants to win the race."),
        ("Ann,wonder,(who,bake,the cake)", SIMPLE, "Ann wondered who baked the cake."),
        ("Ann,believe,(who,bake,the cake)", SIMPLE, "Who did Ann believe baked the cake?"),
        ('Ann,born in,"Wheeler, Texas"', {}, "Ann was born in Wheeler, Texas."),
        ("the book,written by,Ann", {"voice": "active"}, "Ann wrote the book."),
        ("Mira,paid for,the meal", {}, "Mira paid for the meal."),
        ("he,did not see,the car", {"tense": "present"}, "He does not see the car."),
        ("NASA,launch,2 satellites,in 1990", {}, "NASA launched 2 satellites in 1990."),
        ("I,be,happy", {"contractions": True, "negated": True, "form": "question"}, "Aren't I happy?"),
        ("you,be,careless", {"form": "imperative", "negated": True}, "Do not be careless."),
        ("the lamp,stand,in the corner", {"use": "locative-inversion"}, "In the corner stands the lamp."),
        ("nobody,like,the cake", {"use": "tag-question"}, "Nobody likes the cake, do they?"),
        ("there,be,two dogs", {}, "There are two dogs."),
        ("dog,chase,dog#2; dog,on,beach", {}, "A dog on the beach chasing another dog."),
        ("men,is,3; men,ride,horses; horses,is,white; horses,is,black", {}, "Three men riding black and white horses."),
        ("bag,in,hand; bag,is,red; bag,is,small; woman,have,hand", {}, "A small red bag in a woman's hand."),
        ("wall,is,brick; brick,is,orange", {"main": 1, "form": "sentence"}, "orange brick"),
        ("taxis,use,lanes", {"voice": "active", "aspect": "simple", "tense": "present"}, "axis use "),
        ("cat,bless,raisin", {"voice": "passive"}, "blessed by"),
        ("the clown,tossed,a balloon,to the girl", {"use": "double-object"}, "The clown tossed the girl a balloon."),
        ("the keeper,fed,a fish,to the seal", {"use": "double-object"}, "The keeper fed the seal a fish."),
        ("dog,eat,bread", {"modal": "can", "tense": "past"}, "could eat"),
        ("Bo_Lind,birthPlace,York; Bo_Lind,birthDate,1950-02-03", {"paragraph": True}, "in York on 1950-02-03."),
        ("Night_Post,ISSN_number,1234-5678", {}, "The ISSN number of"),
        ("changes,take,place,with great care", {}, "place with great care"),
        ("road,is,partly blocked; truck,on,road", {"main": 2}, "partly blocked road"),
        ("zebra,near,zebra#2; zebra,is,young; zebra#2,is,young", {}, "another young zebra"),
        ("man,hold,scissors; scissors,is,2", {}, "two pairs of scissors"),
        ("Mary,gave,John,a book", {}, "Mary gave John a book."),
        ("he,be,born,in 1990", {}, "He was born in 1990."),
        ("I,have,doubts", {"use": "pseudo-cleft", "focus": "subject"}, "The one who has doubts is me."),
        ("she,used,same paint", {}, "She used the same paint."),
        ("street,with,cars", {"form": "sentence", "extras": False}, "There is a street with"),
        ("Leeds,density,14.2 (people per square metre)", {}, "14.2 (people per square metre)"),
        ("Bo_Lind,was hired by Acme,1963", {}, "Bo Lind was hired by Acme in 1963."),
        ("Holt_Hall,addedToTheList,1987-02-27", {}, "Holt Hall was added to the list on 1987-02-27."),
        ("plants,absorb,carbon dioxide", {}, "Plants absorb carbon dioxide."),
    ],
)
def test_a_kind_of_part_or_fact(generator, svo, options, expected):
    assert expected in generator.generate(svo, **options)[0].text


@pytest.mark.parametrize(
    ("svo", "options"),
    [
        ("she,bake,cake,yesterday", {"tense": "present"}),
        ("she,bake,cake,yesterday", {"modal": "can"}),
        ("she,bakes,cake,last week", {}),
        ("she,baked,cake,tomorrow", {}),
    ],
)
def test_a_tense_that_a_date_rules_out_is_refused(generator, svo, options):
    with pytest.raises(InputError, match="conflicts with '(yesterday|last week|tomorrow)'"):
        generator.generate(svo, **options)


NOUNS = {
    noun: (noun, f"{noun}s")
    for noun in "senator reporter lawyer banker pilot doctor editor farmer tailor judge".split()
}
VERBS = {
    verb: (verb, f"{verb}s", f"{verb}ed", f"{verb}ing")
    for verb in "attack help warn thank visit follow interview greet".split()
}
SINGULAR, PLURAL = {"is", "was", "has", "does"}, {"are", "were", "have", "do"}
OPTIONS = {
    "tense": ["present", "past", "future"],
    "aspect": ["simple", "progressive", "perfect", "perfect-progressive"],
    "voice": ["active", "passive"],
    "form": ["sentence", "question"],
    "negated": [True],
    "modal": ["should", "might"],
    "use": "passive subject-relative object-relative reduced-relative participle coordination fronting".split(),
    "avoid": ["passive", "coordination", "subject-relative"],
}


def random_facts(rng):
    """Return connected facts in which each noun is a new thing, and each verb a new event."""
    nouns = [f"the {rng.choice(NOUNS[noun])}" for noun in rng.sample(sorted(NOUNS), 6)]
    verbs = rng.sample(sorted(VERBS), rng.randint(1, 4))
    facts = [[nouns[0], verbs[0], nouns[1], *rng.choice([[], ["in the library"]])]]
    for place, verb in enumerate(verbs[1:], 2):
        pair = rng.sample([rng.choice(nouns[:place]), nouns[place]], 2)
        facts.append([pair[0], verb, pair[1]])
    return facts


def head(phrase):
    return next(leaf.word for leaf in phrase.leaves() if leaf.label.startswith("NN"))


def read_back(node, subject=None, moved=None, chain=()):
    """Yield (doer, verb, undergoer, surface subject, auxiliaries and verb) for each clause, from the tree alone."""
    labels = [child.label for child in node.children]
    if node.label == "NP":
        for child in node.children[1:] if labels[0] == "NP" else ():
            yield from read_back(child, head(node), head(node))
        return
    if node.label in ("S", "SQ") and "NP" in labels:
        subject = head(node.children[labels.index("NP")])
    chain += tuple(child.word.lower() for child in node.children if child.label[:2] in ("VB", "MD"))
    verb = next((base for base, forms in VERBS.items() if chain[-1:] and chain[-1] in forms), None)
    if verb and node.label == "VP":
        agents = [head(child) for child in node.children if child.text.startswith("by ")]
        objects = [head(child) for child in node.children if child.label == "NP"]
        is_stranded = any(child.text == "by" for child in node.children)
        pair = ((agents or [moved])[0], subject) if agents or is_stranded else (subject, (objects or [moved])[0])
        yield pair[0], verb, pair[1], subject, chain
    for child in node.children:
        if not child.is_leaf:
            yield from read_back(child, subject, moved, chain if child.label == "VP" and not verb else ())


def test_random_facts_are_each_said_once_with_their_roles_their_agreement_and_every_option(generator):
    rng, n_read = random.Random(0), 0
    for seed in range(120):
        facts = random_facts(rng)
        options = {name: rng.choice(values) for name, values in OPTIONS.items() if rng.random() < 0.25}
        try:
            sentences = generator.generate(facts, main=1, seed=seed, n=12, **options)
        except InputError as error:
            assert any(name in str(error) for name in options), error
            continue
        for sentence in sentences:
            context, words = (sentence.text, facts, options), re.findall(r"\w+", sentence.text.lower())
            tree = sentence.tree.children[0]
            opener = (
                head(tree.children[2]) if tree.children[0].label == "S" and tree.children[2].label == "NP" else None
            )
            clauses = {clause[1]: clause for clause in read_back(tree, opener)}
            assert sorted(clause[:3] for clause in clauses.values()) == sorted(
                (s[4:], v, o[4:]) for s, v, o, *_ in facts
            ), context
            assert all(sum(word in forms for word in words) <= 1 for forms in VERBS.values()), context
            assert words.count("library") == len(facts[0]) - 3, context
            for _, verb, _, subject, (first, *_) in clauses.values():
                wrong = SINGULAR | {VERBS[verb][1]} if subject.endswith("s") else PLURAL | {verb}
                assert first not in wrong, context
            doer, verb, _, subject, chain = clauses[facts[0][1]]
            is_past = chain[0] in ("was", "were", "had", "did", VERBS[verb][2])
            is_ongoing = "being" in chain or chain[-1].endswith("ing")
            said = {
                "tense": "future" if chain[0] == "will" else "past" if is_past else "present",
                "aspect": "-".join(
                    ["perfect"] * bool({"has", "have", "had"} & set(chain)) + ["progressive"] * is_ongoing
                )
                or "simple",
                "voice": "active" if subject == doer else "passive",
                "form": "question" if sentence.text[-1] == "?" else "sentence",
                "negated": "not" in words,
                "modal": chain[0],
            }
            obeyed = {
                name: value
                for name, value in options.items()
                if name in said and (name != "tense" or "modal" not in options)
            }
            assert obeyed.items() <= said.items(), context
            assert "negated" in options or not said["negated"], context
            constructions = sentence.features["constructions"]
            assert ("passive" in constructions) == ("by" in words), context
            assert options.get("avoid") not in constructions and set(constructions) <= set(CONSTRUCTIONS), context
            assert "use" not in options or options["use"] in constructions, context
            n_read += 1
    assert n_read > 700


def test_what_the_generator_wrote_is_read_back_as_the_same_facts(generator):
    rng, n_same = random.Random(1), 0
    for _ in range(40):
        facts = [fact[:3] for fact in random_facts(rng)[:2]]
        options = {"voice": rng.choice(["active", "passive"]), "form": rng.choice(["sentence", "question"])}
        [sentence] = generator.generate(facts, main=1, avoid="coordination", **SIMPLE, **options)
        read = generator.read(sentence.text).as_facts()
        n_same += sorted(read) == sorted((s, VERBS[v][2], o) for s, v, o in facts)
    assert n_same >= 38  # The parser is a model, and may misread a sentence or two.


def test_nothing_is_added_to_richer_content_unless_it_is_asked_for(generator):
    facts = "man,ride,horse; man,is,old"
    assert not any(sentence.added for sentence in generator.generate(facts, n=30))
    for sentence in generator.generate(facts, extras=True, length="9-12"):
        assert sentence.added and set(sentence.added) <= set(re.findall(r"[\w-]+", sentence.text.lower()))


def test_a_triple_that_captions_lack_gets_no_detail_by_default_and_no_clothes_at_a_length(generator):
    assert not any(sentence.added for sentence in generator.generate("auditor,review,ledger", n=30))
    texts = " ".join(sentence.text for sentence in generator.generate("senator,propose,amendment", length="8-10"))
    assert not re.search("shirt|suit|jacket|tie", texts)


def test_a_temperature_gives_each_seed_other_sentences(generator):
    def best(**options):
        return {
            generator.generate("the chef,give,a cake,to the boy", n=1, seed=seed, **options)[0].text
            for seed in range(12)
        }

    assert len(best()) == 1 and len(best(temperature=1)) > 5


def test_the_users_reward_is_called_in_batches_and_leads_the_search(generator):
    batches = []

    def n_letters_e(texts):
        batches.append(texts)
        return [text.count("e") for text in texts]

    sentences = generator.generate("man,ride,horse", score=n_letters_e, length="8-10", n=3)
    called = [text for batch in batches for text in batch]
    assert len(batches) < 10 and len(set(called)) == len(called)
    assert sentences[0].score == sentences[0].text.count("e") == max(text.count("e") for text in called)
    means = [sum(text.count("e") for text in batch) / len(batch) for batch in (batches[0], batches[-1])]
    assert means[1] > means[0] + 1
    with pytest.raises(InputError, match="one finite number for each"):
        generator.generate("man,ride,horse", score=lambda texts: [1])


def test_a_used_generator_pickles(generator):
    request = {"svo": "dog,eat,bread", "like": "The cake was baked by a chef."}
    expected = generator.generate(**request)
    assert pickle.loads(pickle.dumps(generator)).generate(**request) == expected
