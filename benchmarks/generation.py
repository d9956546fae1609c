"""Time the generator through Python, the command and batches, beside its peers, and print Markdown tables.

    python -m benchmarks.generation --data DIR [--judge JUDGE_FOLDER] [--rows 50000]

Without --judge, flan-t5-base is left out.
"""

import argparse
import contextlib
import gc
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
from benchmarks.judging import answered, read_requests, run_on_lines, run_script
from benchmarks.timing import cpu_seconds, run_python
from gvae.cli.display import table
from mcts_nlg import Generator
from mcts_nlg.request.facts import MAX_FACTS

PLAIN = ("-m", "mcts_nlg.run", "+svo=dog,eat,bread")
STEERED = (*PLAIN, "like=The cake was baked by a chef.")
TEXT = ("-m", "mcts_nlg.run", "text=The committee has approved the new budget.", "voice=passive")
TRIPLE = {"svo": ["dog", "eat", "bread"]}
ANIMALS = ["dog", "cat", "horse", "cow", "goat", "bird", "duck", "pig", "bear"]
BATCHED, N_PROMPTS = "flan-t5-base, in batches", 96
VOICES = [{"voice": "active"}, {"voice": "passive"}]


def per_request(work, requests, warm_up):
    """Each request is timed on its first use, after a warm-up on other words."""
    work([requests[0] | warm_up])
    gc.collect()  # Otherwise one side pays for collecting what the other loaded.
    start = time.process_time()
    work(requests)
    return (time.process_time() - start) / len(requests)


def realise(requests):
    with contextlib.redirect_stderr(io.StringIO()):
        return [pyrealb_peer.answer(r["svo"], r["length"], r["n"]) for r in requests]


def beside_peers(generator, data, judge):
    """Yield each job with our seconds a request, a peer, and its seconds."""

    def ours(requests, warm_up=TRIPLE):
        return per_request(lambda own: answered(generator, own), requests, warm_up)

    names = ("requests", "steering_requests", "scenes", "voice")
    plain, steered, scenes, texts = (read_requests(data / f"{name}.test.jsonl") for name in names)
    pyrealb, triple = per_request(realise, plain, TRIPLE), ours(plain)
    yield "Ten sentences for a triple", triple, "pyrealb", pyrealb
    three = [{"svo": row["svo"]} for row in scenes if len(row["svo"]) == 3]
    yield "Ten sentences for three facts", ours(three), "pyrealb, for a triple", pyrealb
    trial = Generator.load()
    is_exact = [any(s.distance == 0 for s in trial.generate(row["svo"], like=row["like"], n=1)) for row in steered]
    for label, wanted in (("an exact match", True), ("no exact match", False)):
        rows = [row for row, own in zip(steered, is_exact, strict=True) if own == wanted]
        yield f"`like=` with {label}, with parsing", ours(rows), "pyrealb, with no example", pyrealb
    if not judge:
        return
    output = run_script(judge, "peers.py", "flan-t5", data / "requests.test.jsonl", "--first", "10").stderr
    yield "Ten sentences for a triple", triple, "flan-t5-base", float(re.search(r"([\d.]+) s per request", output)[1])
    prompts = [f"Rewrite in the {row['voice']} voice: {row['text']}" for row in texts[:N_PROMPTS]]
    seconds = ours([row | {"n": 1} for row in texts], {"text": "A dog eats bread."})
    yield "One rewrite, with parsing", seconds, BATCHED, run_on_lines(judge, "flan_batches.py", prompts)
    prompts = [f"Write a caption for: {'; '.join(map(' '.join, row['svo']))}" for row in scenes[:N_PROMPTS]]
    seconds = ours([row | {"n": 1} for row in scenes])
    yield "A scene's caption", seconds, BATCHED, run_on_lines(judge, "flan_batches.py", prompts)


def in_python(generator):
    for label, options in (
        ("1,000 sentences", {"n": 1000}),
        ("Ten sentences of 20 words", {"length": 20}),
        ("Ten sentences with three included words", {"include": "red,park,slowly"}),
        ("Ten paraphrases", {"paraphrase": True}),
        ("A matched set of four", {"conditions": VOICES, "swap": True}),
        ("A morph of seven steps", {"like": "A boy kicks a ball.", "toward": "A ball is kicked by a tall boy."}),
    ):
        yield label, round(1000 * cpu_seconds(lambda o=options: generator.generate("man,ride,horse", **o), 5))
    for n_facts in (2, 4, 8, 20, 200):
        facts = [
            [ANIMALS[k % len(ANIMALS)] + f"#{k}", "near", ANIMALS[(k + 1) % len(ANIMALS)] + f"#{k + 1}"]
            for k in range(n_facts)
        ]
        options = {"paragraph": n_facts > MAX_FACTS}
        seconds = cpu_seconds(lambda f=facts, o=options: generator.generate(f, **o), 1)
        yield f"A chain of {n_facts} facts{', as a paragraph' * options['paragraph']}", round(1000 * seconds)


def commands(folder):
    """Yield each command with its wall time, its peak memory, and its time as a multiple of `import torch`."""
    labelled = {
        "`import torch`": ("-c", "import torch"),
        "A triple": PLAIN,
        "With `like=`": STEERED,
        "With `text=`": TEXT,
    }
    runs = [[run_python(folder, *command) for command in labelled.values()] for _ in range(7)]
    walls = [statistics.median(run.wall for run in column) for column in zip(*runs, strict=True)]
    for label, wall, run in zip(labelled, walls, runs[0], strict=True):
        yield label, round(wall, 2), round(run.megabytes), round(wall / walls[0], 2)
    first = run_python(folder, *STEERED, NUMBA_CACHE_DIR=f"{folder}/cache")
    yield "The first run with `like=`, which compiles", round(first.wall, 1), round(first.megabytes), ""


def batches(data, folder, n_rows):
    requests = read_requests(data / "requests.test.jsonl")
    outputs = []
    for size, workers in ((n_rows // 10, 1), (n_rows, 1), (n_rows, 2)):
        rows = (request | {"seed": seed} for seed, request in zip(range(size), itertools.cycle(requests)))
        with open(Path(folder, "in.jsonl"), "w", encoding="utf-8") as stream:
            stream.writelines(json.dumps(row) + "\n" for row in rows)
        output = Path(folder, f"{size}-{workers}.jsonl")
        run = run_python(folder, "-m", "mcts_nlg.run", "input=in.jsonl", f"output={output}", f"workers={workers}")
        outputs.append(output.read_bytes())
        yield f"A batch of {size:,} rows, `workers={workers}`", round(run.wall, 1), round(run.megabytes), ""
    assert outputs[1] == outputs[2]


def main():
    cli = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    cli.add_argument("--data", type=Path, required=True)
    cli.add_argument("--judge", type=Path)
    cli.add_argument("--rows", type=int, default=50_000)
    args = cli.parse_args()
    os.environ["OMP_NUM_THREADS"] = "1"
    generator = Generator.load()
    rows = [
        (job, round(1000 * ours, 1), peer, round(1000 * theirs, 1), round(theirs / ours, 2))
        for job, ours, peer, theirs in beside_peers(generator, args.data, args.judge)
    ]
    print(table(("Job", "ms", "Peer", "its ms", "its time / ours"), rows))
    print("\n" + table(("In Python", "ms"), in_python(generator)))
    with tempfile.TemporaryDirectory() as folder:
        rows = [*commands(folder), *batches(args.data, folder, args.rows)]
    print("\n" + table(("Command", "s", "MB", "x `import torch`"), rows))


if __name__ == "__main__":
    main()
