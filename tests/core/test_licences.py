"""The package's metadata, CREDITS.md and data/README.md say the same of what is bundled."""

import re
import tomllib
from pathlib import Path

TOP = Path(__file__).parents[2]
CREDITS = (TOP / "CREDITS.md").read_text(encoding="utf-8")
PROJECT = tomllib.loads((TOP / "pyproject.toml").read_text(encoding="utf-8"))["project"]


def licence_in_row(page, files):
    """Return the first linked name in the table's row for these files."""
    row = re.search(rf"^\|[^|]*`{re.escape(files)}`.*", page, re.MULTILINE)
    assert row, f"No row names {files}."
    return re.search(r"\[(.*?)\]", row[0])[1]


def test_every_bundled_model_is_credited_under_a_licence_that_the_package_declares():
    folders = [model.parent.relative_to(TOP).as_posix() for model in TOP.glob("*/bundled/*/model.safetensors")]
    assert folders
    for folder in folders:
        assert licence_in_row(CREDITS, folder).replace(" ", "-") in PROJECT["license"].split(" AND ")


def test_both_pages_give_each_data_file_the_same_licence():
    page = (TOP / "data" / "README.md").read_text(encoding="utf-8")
    sources = {file.name.partition(".")[0] for file in (TOP / "data").glob("*.tsv.gz")}
    assert sources
    for source in sources:
        assert licence_in_row(page, f"{source}.*.tsv.gz") == licence_in_row(CREDITS, f"data/{source}.*")


def test_the_package_declares_every_creative_commons_licence_that_is_credited():
    credited = {name.replace(" ", "-") for name in re.findall(r"\[(CC .*?)\]", CREDITS)}
    assert credited == {name for name in PROJECT["license"].split(" AND ") if name.startswith("CC-")}
