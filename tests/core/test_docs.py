"""Run what the manual shows.

In a `console` block, a command must print the lines under it, where a first line of `...` stands for any lines.
`$ cat NAME` gives a file to the commands after it. `python` blocks are run, and `py` and `sh` blocks are not.
"""

import re
import shlex
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from mcts_nlg import Generator
from mcts_nlg.batch.formats import COLUMNS
from mcts_nlg.request.options import OPTIONS

TOP = Path(__file__).parents[2]
PAGES = [TOP / "README.md", *sorted((TOP / "docs").glob("*.md"))]
# Training changes the state of its process, so it gets its own, and arguments that keep it short.
TRAINING = {"gvae.train": ["trainer.max_steps=3"], "gvae.train_parser": ["epochs=1"], "mcts_nlg.fit": []}
N_BEST = 100
PLURAL_TREE = "(S (NP (NNS Owls)) (VP (VBP hunt) (NP (JJ grey) (NNS mice))) (. .))\n"


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(encoding="utf-8"), re.DOTALL | re.MULTILINE)


def commands(page):
    """Yield each command's words, and the lines under it."""
    for block in blocks(page, "console"):
        steps = re.findall(r"^(?:\$ |(?=python ))(.*)\n((?:(?!\$ |python ).*\n)*)", block, re.MULTILINE)
        yield from ((shlex.split(line, comments=True), shown) for line, shown in steps)


def differs(shown, printed):
    """Decimals may differ in their last digit from one CPU to another."""
    (words, *numbers), (other_words, *others) = (
        [re.sub(r"-?\d\.\d+", "", text).split(), *map(float, re.findall(r"-?\d\.\d+", text))]
        for text in (shown, printed)
    )
    return words != other_words or numbers != pytest.approx(others, abs=0.002)


def check_sentences(command, arguments, shown):
    """Near-equal sentences change places between CPUs, so each shown one need only be among the best."""
    status, out, err = command("mcts_nlg.run", *arguments)
    assert status == shown.startswith("error:"), f"{arguments}\n{err}"
    printed = (err if status else out).splitlines()
    assert not shown or len(printed) == len(shown.splitlines()), f"{arguments}\n{out}"
    if shown and differs(shown, "\n".join(printed)):
        others = [argument for argument in arguments if not argument.startswith("n=")]
        best = command("mcts_nlg.run", *others, f"n={N_BEST}")[1].splitlines()
        assert set(shown.splitlines()) <= {*printed, *best}, f"{arguments}\n{out}{err}"


@pytest.fixture
def sample_files(tmp_path, fantasy_trees):
    """The files that pages name without showing them."""
    (tmp_path / "sentences.txt").write_text(
        "A girl is feeding a goat.\nOwls hunt mice.\nThe door was shut by a guard.\n"
    )
    (tmp_path / "triples.csv").write_text("subject,verb,object\ncup,on,table\nman,wearing,red hat\n")
    for name in ("my_trees.tsv", "my_trees.mrg"):
        (tmp_path / name).write_text(f"{fantasy_trees.read_text()}\n{PLURAL_TREE * 20}")
    words = "wizard potion tower a is in brewing".split()
    vectors = np.random.default_rng(0).normal(size=(len(words), 8)).astype("<f4")
    entries = (f"{word} ".encode() + vector.tobytes() for word, vector in zip(words, vectors, strict=True))
    (tmp_path / "general.bin").write_bytes(f"{len(words)} 8\n".encode() + b"".join(entries))


@pytest.mark.parametrize(
    "page", [page for page in PAGES if blocks(page, "(?:console|python)")], ids=lambda page: page.name
)
@pytest.mark.usefixtures("sample_files")
def test_the_commands_and_the_python_of_a_page_run(page, run, command, tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(tmp_path)  # as `python -m` does
    for words, shown in commands(page):
        if words[0] == "cat":
            (tmp_path / words[1]).write_text(shown, encoding="utf-8")
            continue
        _, _, module, *arguments = words
        if module == "mcts_nlg.run":
            check_sentences(command, arguments, shown)
            continue
        if module in TRAINING:
            printed = run(module, *arguments, *TRAINING[module]).stdout
        else:
            status, printed, err = command(module, *arguments)
            assert status == 0, f"{arguments}\n{err}"
        if shown.startswith("...\n"):
            shown = shown.removeprefix("...\n")
            printed = "\n".join(printed.splitlines()[-len(shown.splitlines()) :])
        assert not shown or not differs(shown, printed), f"{arguments}\n{printed}"
    for block in blocks(page, "python"):
        if page.name == "training.md":
            subprocess.run([sys.executable, "-c", block], check=True)
        else:
            exec(block, {"__name__": "__main__"})


def test_the_tables_of_facts_show_sentences_that_they_have():
    page, generator = (TOP / "docs" / "generating.md").read_text(encoding="utf-8"), Generator.load()
    rows = re.findall(r"^\| [^|]+ \| `([^`]+)` \| ([^|`]+[.?]) \|$", page, re.MULTILINE)
    assert len(rows) > 20
    for svo, shown in rows:
        assert shown in [sentence.text for sentence in generator.generate(svo, n=N_BEST)], svo


def test_every_option_and_column_has_its_row():
    options, files = ((TOP / "docs" / name).read_text(encoding="utf-8") for name in ("options.md", "files.md"))
    for page, names in ((options, OPTIONS), (files, COLUMNS)):
        first_cells = " ".join(re.findall(r"^\| ([^|]+) \|", page, re.MULTILINE))
        assert [name for name in names if f"`{name}`" not in first_cells] == []


@pytest.mark.parametrize("page", [*PAGES, TOP / "CREDITS.md"], ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8")):
        path = page.parent / target if target else page
        assert path.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", path.read_text(encoding="utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w-]", "", heading.lower().replace(" ", "-")) for heading in headings]
