from pathlib import Path

import pytest

from gvae.syntax.tree import Tree
from mcts_nlg import Generator
from mcts_nlg.fitting.phrases import group_of
from mcts_nlg.fitting.scenes import Scenes
from mcts_nlg.search.table import NGRAM, pack_key


def places_of(generator, svo):
    texts = " ".join(sentence.text for sentence in generator.generate(svo, length=(8, 10)))
    return {place for place in ("tower", "castle", "cave") if place in texts}


def test_a_fitted_generator_speaks_of_its_own_domain_and_is_not_replaced_unasked(run, tmp_path, fantasy_trees):
    assert run("mcts_nlg.fit", f"data.path={fantasy_trees}", "output=my generator").stdout == "my generator\n"
    fitted = Generator.load(tmp_path / "my generator")
    assert places_of(fitted, "wizard,brew,potion") == {"tower"}
    assert places_of(fitted, "knight,guard,dragon") == {"cave"}
    assert "An owl has hunted mice." in [s.text for s in fitted.generate("owl,hunt,mice", aspect="perfect", n=30)]
    assert "overwrite=true" in run("mcts_nlg.fit", f"data.path={fantasy_trees}", "output=my generator", ok=False).stderr


def test_prose_gives_a_second_language_model(run, tmp_path, fantasy_trees):
    lines = fantasy_trees.read_text().splitlines()
    (tmp_path / "prose.mrg").write_text("\n".join(line for line in lines if "wizard" not in line))
    run("mcts_nlg.fit", f"data.path={fantasy_trees}", "prose.path=prose.mrg", "output=both")
    model = Generator.load(tmp_path / "both").model
    wizard, knight = (pack_key(NGRAM, 0, 0, model.word_ids[word]) for word in ("wizard", "knight"))
    assert {wizard, knight} <= set(model.table[:, 0]) and {wizard, knight} & set(model.prose_table[:, 0]) == {knight}


def test_a_small_or_wordless_corpus_gets_a_message(run, tmp_path, fantasy_trees):
    (tmp_path / "small.mrg").write_text("\n".join(fantasy_trees.read_text().splitlines()[:20]))
    (tmp_path / "bare.mrg").write_text("(S (NP DT NN) (VP VBZ))")
    assert "Give more trees" in run("mcts_nlg.fit", "data.path=small.mrg", ok=False).stderr
    assert "no words" in run("mcts_nlg.fit", "data.path=bare.mrg", ok=False).stderr


def test_a_generator_stored_in_format_1_still_opens_whole():
    folder = Path(__file__).parents[1] / "fixtures" / "format1" / "generator"
    assert places_of(Generator.load(folder), "farmer,polish,shield") == {"castle"}
    assert Generator.load(folder, search="paper").generate("farmer,polishing,shield", n=1, length=(6, 10))


@pytest.mark.parametrize(
    ("brackets", "expected"),
    [
        ("(NP (NP (DT A) (NN cook)) (VP (VBG holding) (NP (DT a) (NN pan))))", [("cook", "hold", "pan", [])]),
        (
            "(S (NP (DT A) (NN cook)) (VP (VBZ gives) (NP (DT a) (NN boy)) (NP (DT a) (NN cake))))",
            [("cook", "give", "cake", ["to boy"])],
        ),
        (
            "(S (NP (DT A) (NN cake)) (VP (VBZ is) (VP (VBN eaten) (PP (IN by) (NP (DT a) (NN boy))))))",
            [("cake", "eat", None, ["by boy"]), ("boy", "eat", "cake", [])],
        ),
    ],
)
def test_fitting_counts_what_the_tree_reader_reads(brackets, expected):
    found = [
        (scene.subject.names[0], act.verb, act.object and act.object.names[0], [group_of(p)[1] for p in act.attached])
        for scene in Scenes(Tree.from_brackets(f"(ROOT {brackets})")).scenes
        for act in scene.actions
    ]
    assert found == expected
