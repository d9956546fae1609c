"""Run the scripts in `judge/`, which have an environment of their own. docs/benchmarks.md says how to make it."""

import argparse
import json
import subprocess
import tempfile
from pathlib import Path

from gvae import InputError
from mcts_nlg.request.options import OPTIONS

SCRIPTS = Path(__file__).with_name("judge")
SPACY = "models/en_core_web_trf/en_core_web_trf-3.8.0"
BLLIP = "models/lib/nltk_data/models/bllip_wsj_no_aux"


def judging_arguments(doc):
    cli = argparse.ArgumentParser(description=doc, formatter_class=argparse.RawTextHelpFormatter)
    cli.add_argument("--data", type=Path, required=True)
    cli.add_argument("--judge", type=Path, required=True)
    cli.add_argument("--split", default="test")
    return cli.parse_args()


def read_requests(path):
    return [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]


def run_script(home, script, *arguments):
    command = [home / "bin" / "python", SCRIPTS / script, *arguments]
    return subprocess.run(command, check=True, capture_output=True, text=True)


def run_on_lines(home, script, lines, *arguments):
    """Give a script a file of these lines as its last argument, and return the JSON that it prints last."""
    with tempfile.NamedTemporaryFile("w", suffix=".jsonl", encoding="utf-8") as file:
        file.writelines(line + "\n" for line in lines)
        file.flush()
        return json.loads(run_script(home, script, *arguments, file.name).stdout.splitlines()[-1])


def judged(home, rows, steering=False):
    """Return the figures of `judge.py` for requests with their sentences, or those of `tree_distance.py`."""
    if steering:
        return run_on_lines(home, "tree_distance.py", map(json.dumps, rows), home / SPACY, home / BLLIP)
    return run_on_lines(home, "judge.py", map(json.dumps, rows), home / SPACY)


def bleu(home, rows):
    return round(run_on_lines(home, "bleu.py", map(json.dumps, rows)), 1)


def answered(generator, requests, **options):
    """Return each request with its sentences: none if it is refused."""
    rows = []
    for request in requests:
        own = {name: value for name, value in request.items() if name in OPTIONS}
        try:
            sentences = [sentence.text for sentence in generator.generate(request.get("svo"), **own | options)]
        except InputError:
            sentences = []
        rows.append(request | {"sentences": sentences})
    return rows
