"""What a run reads, and what it holds out."""

import io
import itertools
import json
import shutil

import pytest
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator

from gvae.cli.overrides import Arguments, compose_settings
from gvae.io.locations import DATA
from gvae.model.vae import GrammarVAE
from gvae.training import batches
from gvae.training.corpus import SPLITS, learn_grammar, load_corpus, read_source, read_splits, tree_keys
from gvae.training.skeletons import read_skeletons

EQUATIONS = ("data=strings", f"data.grammar={DATA}/grammars/equations.cfg", "trainer.max_steps=1")
SUMS = ["+".join(terms) for terms in itertools.product("x123", repeat=3)]


def settings_of(*choices, **texts):
    return compose_settings(
        "train", Arguments(list(choices), {}, {f"data.{key}": str(text) for key, text in texts.items()})
    )


def test_the_quick_reader_of_bundled_skeletons_agrees_with_the_treebank_reader():
    flat, counts = read_skeletons(DATA / "masc.val.tsv.gz")
    slow = read_source("", DATA / "masc.val.tsv.gz", None, print)
    assert tree_keys(flat) == tree_keys(slow.flat) and counts.tolist() == slow.counts.tolist()


@pytest.mark.parametrize("row", ["{tree}", "{number}\tSome words.\t{tree}"])
def test_deleting_a_line_moves_no_tree_to_another_split_and_copies_stay_together(tmp_path, clauses, row):
    def splits(trees):
        (tmp_path / "trees.tsv").write_text("\n".join(row.format(number=n, tree=tree) for n, tree in enumerate(trees)))
        data = {"path": tmp_path / "trees.tsv", "split_seed": 0, "test_share": 0.3, "val_share": 0.3}
        return [set(tree_keys(source.flat)) for [source] in read_splits(data, SPLITS, None).values()]

    before = splits(clauses * 2)
    assert sum(map(len, before)) == len(clauses) and splits((clauses * 2)[1:]) == before


def test_a_model_holds_no_path_and_evaluate_finds_its_data_and_notes_a_change(train, command, tmp_path, treebank):
    (tmp_path / "private").mkdir()
    data = shutil.copy(treebank, tmp_path / "private/trees.mrg")
    folder = train(f"data.path={data}", "trainer.max_steps=1")[1].strip()
    assert b"private" not in (tmp_path / folder / "model.safetensors").read_bytes()
    data.write_text(data.read_text().split("\n", 1)[1])
    status, _, err = command("evaluate", f"checkpoint={folder}")
    assert status == 0 and "has changed" in err


def test_a_model_that_was_split_by_line_is_measured_only_while_its_data_is_the_same(
    command, tmp_path, clauses, old_model
):
    (data := tmp_path / "trees.mrg").write_text("\n".join(clauses))
    settings = GrammarVAE.load(old_model).settings
    settings["data"] |= {"path": str(data), "test_share": 0.25}
    splits = read_splits(settings["data"], SPLITS, None, by_place=True)
    GrammarVAE(learn_grammar(splits["train"], settings["data"]), settings).save(tmp_path / "old")
    first = json.loads(command("evaluate", "checkpoint=old", "format=jsonl")[1].splitlines()[0])
    assert first["n"] == splits["test"][0].flat.n_trees
    data.write_text("\n".join(clauses[1:]))
    status, _, err = command("evaluate", "checkpoint=old")
    assert status == 1 and "has changed" in err


def test_a_few_strings_that_do_not_parse_are_named_and_the_rest_are_trained_on(train, tmp_path):
    (tmp_path / "sums.txt").write_text("\n".join([*SUMS[:5], "x+y", *SUMS[5:]]))
    status, _, err = train(*EQUATIONS, "data.path=sums.txt")
    assert status == 0 and "'sums.txt' line 6" in err and "Left out 1 of 65" in err


def test_strings_from_a_pipe_give_the_model_that_their_file_gives(train, tmp_path, monkeypatch):
    text = "\n".join(SUMS * 30)
    (tmp_path / "sums.txt").write_text(text)
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(text.encode())))
    piped, stored = (GrammarVAE.load(train(*EQUATIONS, f"data.path={path}")[1].strip()) for path in ("-", "sums.txt"))
    assert all((a == b).all() for a, b in zip(piped.parameters(), stored.parameters(), strict=True))


def test_a_left_recursive_grammar_keeps_its_cosine_and_line_terms(tmp_path):
    (tmp_path / "chain.cfg").write_text("chain -> chain atom | atom\natom -> 'C' | 'N'")
    (tmp_path / "chains.smi").write_text("\n".join(f"{'C' * n}N{'C' * 50} name {n}" for n in range(30)))
    settings = settings_of("data=strings", path=tmp_path / "chains.smi", grammar=tmp_path / "chain.cfg")
    corpus = load_corpus(settings.data, print)
    maker = batches.BatchMaker(corpus.grammar, corpus.train, settings)
    batch = maker(0)
    assert not corpus.grammar.spaced and maker.share_too_large() == 0
    assert len(batch.similarity) > 3 * batch.encoded.n_trees and len(batch.along) == batch.encoded.n_trees


def test_the_share_of_pairs_that_are_too_large_to_compare_is_reported(train, monkeypatch):
    monkeypatch.setattr(batches, "MOST_TABLE_CELLS", 0)
    status, _, err = train("trainer.max_steps=2")
    assert status == 0 and "100% of pairs" in err


def test_tensorboard_shows_interpolations_of_another_grammar_as_strings(command, tiny, tmp_path, monkeypatch):
    monkeypatch.setattr("gvae.training.board._log_figure", lambda *_: None)
    (tmp_path / "sums.txt").write_text("\n".join(SUMS))
    folder = command("train", *tiny, *EQUATIONS, "data.path=sums.txt")[1].strip()
    [event] = EventAccumulator(str(tmp_path / folder)).Reload().Tensors("interpolation/pair_1/text_summary")
    first, *_, last = event.tensor_proto.string_val[0].decode().splitlines()
    assert first.startswith("    first tree") and first.split()[-1] in SUMS and last.split()[-1] in SUMS
