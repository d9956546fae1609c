import pytest

from gvae import InputError, SyntaxSpace
from gvae.syntax.distance import distance
from mcts_nlg import Generator

PASSIVE = "The cake was baked by a chef."


@pytest.fixture(scope="module")
def space():
    return SyntaxSpace.load()


@pytest.mark.parametrize(
    "like",
    [
        PASSIVE,
        "Did the clerk stamp a form?",
        "The pilot did not see the tower.",
        "A tailor can mend the coat.",
        "In the garden, two boys are digging a hole.",
        "A girl who plays a flute.",
        "A tall man with a beard is painting a fence.",
        "There are two owls watching a mouse.",
        "A boy and girl are feeding a goat.",
        "DT NN VBZ VBG DT JJ NN",
        "(S (NP NNS) (VP VBD (NP NNS)))",
    ],
)
def test_the_best_sentence_has_the_skeleton_of_the_example(generator, space, like):
    best = generator.generate("man,ride,horse", like=like, n=3)[0]
    assert best.tree.skeleton() == space.structure(like).skeleton(), best.text
    assert (best.distance, best.cosine) == (0, pytest.approx(1))


@pytest.mark.parametrize("settings", [{"reward": "latent"}, {"reward": "distance"}, {"search": "sample"}])
def test_every_guide_finds_the_passive(settings):
    best = Generator.load(**settings).generate("dog,eat,bread", like=PASSIVE)[0]
    assert (best.features["voice"], best.distance) == ("passive", 0)


def test_the_cosine_alone_leads_the_search_toward_an_example_that_cannot_be_matched():
    blind = Generator.load(search={"hint": 0, "rounds": 12}, reward={"rerank": False, "reread": 0})
    examples = ["The cakes were baked.", "A tall man with a beard is very happy.", "Two boys slept in the garden."]

    def total_distance(**options):
        return sum(blind.generate("man,ride,horse", like=like, **options)[0].distance for like in examples)

    assert total_distance() + 5 <= total_distance(like_weight=0)


@pytest.mark.parametrize("weight", [0, 25])
@pytest.mark.parametrize(
    ("svo", "options"),
    [
        ("the chef,give,the cake,to the boy,in the kitchen", {"tense": "past"}),
        ("the reporter,admit,the error; the senator,attack,the reporter", {"tense": "past", "aspect": "simple"}),
        ("Ann,believe,(the dog,chase,the cats)", {"aspect": "simple"}),
    ],
)
def test_every_skeleton_that_the_grammar_has_is_matched_first(generator, svo, options, weight):
    for sentence in generator.generate(svo, n=1000, **options)[:60]:
        skeleton = sentence.tree.skeleton()
        [best] = generator.generate(svo, like=skeleton, like_weight=weight, n=1, **options)
        assert (best.tree.skeleton(), best.distance, best.note) == (skeleton, 0, ""), sentence.text


@pytest.mark.parametrize(
    ("svo", "like", "expected"),
    [
        ("the minister,deny,the claim", "The clerk could not find the key.", "The minister could not deny the claim."),
        ("she,like,fish", "He doesn't drink milk.", "She doesn't like fish."),
        ("the dog,eat,the bread", "Where did the chef bake the cake?", "Where did the dog eat the bread?"),
        ("Ann,sell,a car,to Bob", "Mary was given a book by Tom.", "Bob was sold a car by Ann."),
        ("Ann,see,a boy; a boy,sleep", "Mary met a girl that smiled.", "Ann saw a boy that slept."),
    ],
)
def test_the_small_words_of_an_example_are_followed(generator, svo, like, expected):
    assert generator.generate(svo, like=like, extras=False)[0].text == expected


def test_an_example_with_no_agent_drops_none(generator):
    assert all("chef" in s.text for s in generator.generate("chef,bake,cake", like="The door was opened."))


def test_a_near_miss_says_why_and_exact_refuses_it(generator, command):
    assert "a prepositional phrase" in generator.generate("cat,sit on,mat", like="Dogs chase cats.")[0].note
    with pytest.raises(InputError, match="drop exact=true"):
        generator.generate("cat,sit on,mat", like="Dogs chase cats.", exact=True)
    status, _, err = command("mcts_nlg.run", "svo=cat,sit on,mat", "like=Dogs chase cats.")
    assert status == 0 and "tree distance" in err


def test_no_partner_is_joined_to_a_noun_whose_number_was_set(generator):
    like = "A boy and a girl are kicking a ball."
    assert " and " in generator.generate("man,ride,horse", like=like)[0].text
    assert not any(
        "man and" in s.text for s in generator.generate("man,ride,horse", like=like, subject_number="singular")
    )


def test_a_long_morph_has_both_its_ends(generator):
    end = (
        "A young boy in a red shirt is kicking a ball in a park near a lake while a small dog with a long tail is "
        "running across the wet green grass."
    )
    assert len(generator.generate("man,ride,horse", like="A boy kicks a ball.", toward=end, steps=20)) >= 3


def test_a_morph_of_a_text_keeps_its_words(generator):
    steps = generator.generate(text="The judge read the letter.", like="The chef baked the cake.", toward=PASSIVE)
    assert [steps[0].text, steps[-1].text] == ["The judge read the letter.", "The letter was read by the judge."]


def test_reported_cosines_and_distances_are_those_of_the_space(generator, space):
    like = "A dog with a bone sleeps under an old table."
    for sentence in generator.generate("woman,hold,umbrella", like=like):
        assert sentence.distance == distance(sentence.tree, space.structure(like))
        assert sentence.cosine == pytest.approx(space.similarity(sentence.tree, like), abs=1e-3)


def test_options_outrank_the_example_and_unset_ones_follow_it(generator):
    like = "Did the dog not catch a stick?"
    assert all(s.text.endswith("?") and " not " in s.text for s in generator.generate("man,ride,horse", like=like))
    for sentence in generator.generate("man,ride,horse", like=like, form="sentence", negated=False, length=7):
        assert (sentence.features["form"], sentence.n_words, " not " in sentence.text) == ("sentence", 7, False)


def test_an_example_that_cannot_be_matched_keeps_the_roles(generator):
    best = generator.generate("man,have,car", like=PASSIVE)[0]
    assert best.features["voice"] == "active" and best.distance > 0


def test_an_empty_phrase_matches_any_phrase(generator):
    sentences = generator.generate("man,ride,horse", like="(S (NP) (VP VBD (NP) (PP)))", n=5)
    assert {s.distance for s in sentences} == {0}
    assert {tuple(c.label for c in s.tree.children[0].children[1].children) for s in sentences} == {("VBD", "NP", "PP")}


def test_a_morph_runs_from_one_example_to_the_other(generator, space):
    start, end = "A boy kicks a ball.", "A young boy in a red shirt is kicking a ball."
    steps = generator.generate("man,ride,horse", like=start, toward=end, steps=7)
    assert 3 <= len({s.text for s in steps}) == len(steps) <= 7
    assert [steps[0].tree.skeleton(), steps[-1].tree.skeleton()] == [t.skeleton() for t in space.parse([start, end])]


@pytest.mark.parametrize(
    ("like", "message"), [("(S (NP", "Unbalanced"), ("dogs " * 50, "over 40 words"), ("?!", "no words")]
)
def test_a_bad_example_is_refused(generator, like, message):
    with pytest.raises(InputError, match=message):
        generator.generate("dog,eat,bread", like=like)


def test_a_fresh_model_steers_and_shows_morphs_in_tensorboard(run, tmp_path, fantasy_trees):
    from tensorboard.backend.event_processing.event_accumulator import EventAccumulator

    folder = run("gvae.train", f"data.path={fantasy_trees}", "trainer.max_steps=30").stdout.strip()
    result = run("mcts_nlg.run", "+svo=dog,eat,bread", f"like={PASSIVE}", f"checkpoint={folder}")
    assert "was eaten by" in result.stdout.splitlines()[0]
    events = [EventAccumulator(str(path)).Reload() for path in tmp_path.rglob("events.out.*")]
    [logged] = [log.Tensors(tag) for log in events for tag in log.Tags()["tensors"] if tag.startswith("morphs")]
    assert b"horse" in logged[0].tensor_proto.string_val[0]


def test_a_model_of_another_grammar_is_refused(run, tmp_path):
    (tmp_path / "g.cfg").write_text("S -> 'x' S | 'y' S | 'z'")
    (tmp_path / "s.txt").write_text("\n".join("x " * a + "y " * b + "z" for a in range(6) for b in range(6)))
    trained = run("gvae.train", "data=strings", "data.grammar=g.cfg", "data.path=s.txt", "trainer.max_steps=2")
    with pytest.raises(InputError, match="another grammar"):
        Generator.load(checkpoint=tmp_path / trained.stdout.strip())
