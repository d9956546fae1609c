from pathlib import Path

from mcts_nlg import Generator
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
