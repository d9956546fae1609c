"""Run what the manual shows. A `console` line with `$` must print the lines under it."""

import re
import shlex
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

TOP = Path(__file__).parents[2]
PAGES = [TOP / "README.md", *sorted((TOP / "docs").glob("*.md"))]
# Keeps a documented training run short.
QUICK = {"gvae.train": ["trainer.max_steps=3"], "gvae.train_parser": ["epochs=1"]}
PLURAL_TREE = "(S (NP (NNS Owls)) (VP (VBP hunt) (NP (JJ grey) (NNS mice))) (. .))\n"


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(encoding="utf-8"), re.DOTALL | re.MULTILINE)


def commands(page):
    for block in blocks(page, "console"):
        for command, shown in re.findall(r"^((?:\$ )?python .*)\n((?:(?!\$ |python ).*\n)*)", block, re.MULTILINE):
            yield shlex.split(command.removeprefix("$ "), comments=True), shown


def differs(shown, printed):
    """Decimals may differ in their last digit from one CPU to another."""
    (words, *numbers), (other_words, *others) = (
        [re.sub(r"-?\d\.\d+", "", text).split(), *map(float, re.findall(r"-?\d\.\d+", text))]
        for text in (shown, printed)
    )
    return words != other_words or numbers != pytest.approx(others, abs=0.002)


@pytest.mark.parametrize(
    "page", [page for page in PAGES if blocks(page, "(?:console|python)")], ids=lambda page: page.name
)
def test_the_commands_and_the_python_of_a_page_run(page, run, tmp_path, fantasy_trees):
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
    for (_, _, module, *arguments), shown in commands(page):
        printed = run(module, *arguments, *QUICK.get(module, ())).stdout
        assert not shown or not differs(shown, printed), f"{arguments}\n{printed}"
    for block in blocks(page, "python"):
        subprocess.run([sys.executable, "-c", block], cwd=tmp_path, check=True)


@pytest.mark.parametrize("page", [*PAGES, TOP / "CREDITS.md"], ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8")):
        path = page.parent / target if target else page
        assert path.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", path.read_text(encoding="utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w-]", "", heading.lower().replace(" ", "-")) for heading in headings]
