"""Time the generator through Python, the command and batches, beside its peers, and print a Markdown table.

    python -m benchmarks.generation --data DIR [--judge JUDGE_FOLDER] [--rows 100000]

Without --judge, flan-t5-base is left out.
"""

import argparse
import contextlib
import io
import itertools
import json
import os
import re
import statistics
import tempfile
import time
from pathlib import Path

from benchmarks import pyrealb_peer
from benchmarks.judging import answered, read_requests, run_script
from benchmarks.timing import cpu_seconds, run_python
from gvae.cli.display import table
from mcts_nlg import Generator

PLAIN = ("-m", "mcts_nlg.run", "+svo=dog,eat,bread")
STEERED = (*PLAIN, "like=The cake was baked by a chef.")
VOICES = [{"voice": "active"}, {"voice": "passive"}]


def per_request(work, requests):
    """Each request is timed on its first use, after a warm-up on another triple."""
    work([requests[0] | {"svo": ["dog", "eat", "bread"]}])
    start = time.process_time()
    work(requests)
    return (time.process_time() - start) / len(requests)


def in_python(data, judge):
    def realise(requests):
        with contextlib.redirect_stderr(io.StringIO()):
            return [pyrealb_peer.answer(r["svo"], r["length"], r["n"]) for r in requests]

    generator, path = Generator.load(), data / "requests.test.jsonl"
    requests, steered = read_requests(path), read_requests(data / "steering_requests.test.jsonl")
    ours, peer = per_request(lambda own: answered(generator, own), requests), per_request(realise, requests)
    yield "Ten sentences for a triple", f"{1000 * ours:.2f} ms; pyrealb {1000 * peer:.2f} ms; {peer / ours:.1f}x"
    if judge:
        flan = float(
            re.search(
                r"([\d.]+) s per request", run_script(judge, "peers.py", "flan-t5", path, "--first", "10").stderr
            )[1]
        )
        yield "The same by flan-t5-base", f"{flan:.2f} s; {flan / ours:.0f}x"
    seconds = per_request(lambda own: answered(generator, own), steered)
    yield (
        "A steered request, with parsing",
        f"{1000 * seconds:.0f} ms; {seconds / peer:.1f}x pyrealb's time for a plain one",
    )
    for label, options in (
        ("1,000 sentences", {"n": 1000}),
        ("Ten sentences of 20 words", {"length": 20}),
        ("Ten sentences with three included words", {"include": "red,park,slowly"}),
        ("Ten paraphrases", {"paraphrase": True}),
        ("A matched set of four", {"conditions": VOICES, "swap": True}),
        ("A morph of seven steps", {"like": "A boy kicks a ball.", "toward": "A ball is kicked by a tall boy."}),
    ):
        yield label, f"{1000 * cpu_seconds(lambda o=options: generator.generate('man,ride,horse', **o), 5):.0f} ms"


def commands(folder):
    runs = [[run_python(folder, *command) for command in (("-c", "import torch"), PLAIN, STEERED)] for _ in range(7)]
    torch, plain, steered = (statistics.median(run.wall for run in column) for column in zip(*runs, strict=True))
    yield (
        "The whole command",
        f"{plain:.2f} s, {runs[0][1].megabytes:.0f} MB; `import torch` {torch:.2f} s; {plain / torch:.2f}x its time",
    )
    yield "The whole command with `like=`", f"{steered:.2f} s, {runs[0][2].megabytes:.0f} MB; {steered / torch:.2f}x"
    first, second = (run_python(folder, *STEERED, NUMBA_CACHE_DIR=f"{folder}/cache").wall for _ in range(2))
    yield "The first run with `like=`, which compiles; the second", f"{first:.1f} s; {second:.1f} s"


def batches(data, folder, n_rows):
    requests = read_requests(data / "requests.test.jsonl")
    outputs, walls = [], []
    for size, workers in ((n_rows // 10, 1), (n_rows, 1), (n_rows, 2)):
        rows = (request | {"seed": seed} for seed, request in zip(range(size), itertools.cycle(requests)))
        with open(Path(folder, "in.jsonl"), "w", encoding="utf-8") as stream:
            stream.writelines(json.dumps(row) + "\n" for row in rows)
        output = Path(folder, f"{size}-{workers}.jsonl")
        run = run_python(folder, "-m", "mcts_nlg.run", "input=in.jsonl", f"output={output}", f"workers={workers}")
        outputs.append(output), walls.append(run.wall)
        figure = f"{run.wall:.1f} s, {run.megabytes:.0f} MB"
        if workers == 2:
            assert outputs[1].read_bytes() == output.read_bytes()
            figure += f"; {walls[1] / run.wall:.2f}x one worker, identical output"
        yield f"A batch of {size:,} rows, `workers={workers}`", figure


def main():
    cli = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    cli.add_argument("--data", type=Path, required=True)
    cli.add_argument("--judge", type=Path)
    cli.add_argument("--rows", type=int, default=100_000)
    args = cli.parse_args()
    os.environ["OMP_NUM_THREADS"] = "1"
    with tempfile.TemporaryDirectory() as folder:
        rows = [*in_python(args.data, args.judge), *commands(folder), *batches(args.data, folder, args.rows)]
    print(table(("Generating", "Result"), rows))


if __name__ == "__main__":
    main()
