import csv
from collections import Counter
from pathlib import Path

import nbclient
import nbformat

NOTEBOOK = Path(__file__).parents[2] / "notebooks" / "stimulus_set.ipynb"
FIRST_ITEMS = {
    ("dative", "double-object"): "The chef handed the waiter a plate.",
    ("dative", "prepositional"): "The chef handed a plate to the waiter.",
    ("relative", "subject"): "The reporter who attacked the senator admitted the error.",
    ("relative", "object"): "The reporter who the senator attacked admitted the error.",
    ("attraction", "singular-right"): "The key to the cabinet was rusty.",
    ("attraction", "singular-wrong"): "The key to the cabinet were rusty.",
    ("attraction", "plural-right"): "The key to the cabinets was rusty.",
    ("attraction", "plural-wrong"): "The key to the cabinets were rusty.",
}


def test_the_notebook_deals_three_designs_into_balanced_lists(tmp_path):
    nbclient.execute(nbformat.read(NOTEBOOK, 4), cwd=str(tmp_path), timeout=300)
    rows = list(csv.DictReader((tmp_path / "stimuli.csv").read_text(encoding="utf-8").splitlines()))
    assert {(row["design"], row["condition"]): row["sentence"] for row in rows if row["item"] == "1"} == FIRST_ITEMS
    assert len({row["sentence"] for row in rows}) == 24 * len(FIRST_ITEMS)
    for number in "1234":
        own = [row for row in rows if row["list"] == number]
        assert len({(row["design"], row["item"]) for row in own}) == len(own) == 3 * 24
        counts = Counter((row["design"], row["condition"]) for row in own)
        assert counts == {key: 6 if key[0] == "attraction" else 12 for key in FIRST_ITEMS}
