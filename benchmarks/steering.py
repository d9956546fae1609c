"""Compare the ways to follow an example at about equal time, and print a Markdown table.

    python -m benchmarks.steering --data DIR --judge JUDGE_FOLDER [--split val]

Each variant's batches are scaled until it takes the default's CPU time on the val file.
"""

import copy
import time
from statistics import mean

import torch

from benchmarks.judging import answered, judged, judging_arguments, read_requests
from gvae import SyntaxSpace
from gvae.cli.display import table
from mcts_nlg import Generator
from mcts_nlg.request.options import read_request
from mcts_nlg.request.settings import read_group
from mcts_nlg.stored.model import Model

ALONE = {"rerank": False, "reread": 0}  # Nothing but the guide chooses.
# A name, whether its GVAE is trained, and its changes to the search and the reward.
VARIANTS = [
    ("The default", True, {}, {}),
    ("`reward=latent`", True, {}, {"rerank": False}),
    ("`reward=distance`", True, {}, {"guide": "distance"}),
    ("Cosine alone", True, {"hint": 0}, ALONE),
    ("Cosine alone, of an untrained GVAE", False, {"hint": 0}, ALONE),
    ("Sampling, then ranking by cosine", True, {"hint": 0, "rounds": 1}, ALONE),
    ("Exact tree distance alone", True, {"hint": 0}, ALONE | {"guide": "distance"}),
]


def untrained(space):
    model = copy.deepcopy(space.model)
    torch.manual_seed(0)
    for module in model.encoder.modules():
        if hasattr(module, "reset_parameters"):
            module.reset_parameters()
    return SyntaxSpace(model)


def timed(generator, requests):
    answered(generator, requests[:1])
    start = time.process_time()
    return answered(generator, requests), (time.process_time() - start) / len(requests)


def has_room(generator, request):
    """A necessary condition: the example has a place for the triple's preposition or object, and its compounds."""
    event = generator.content(read_request(request["svo"], {})).events[0]
    tree = generator.steerer.space.structure(request["like"])
    phrases = [[child.label for child in node.children] for node in tree.nodes() if node.label in ("VP", "SQ")]
    if event.link:
        has_frame = any("PP" in labels and "NP" not in labels for labels in phrases)
    else:
        has_frame = any("NP" in labels or labels[0] == "VBN" for labels in phrases) or "WDT DT" in " ".join(tree.tags())
    n_compounds = sum(len(part.split()) > 1 for part in request["svo"][::2])
    in_example = sum(sum(c.label.startswith("NN") for c in node.children) > 1 for node in tree.nodes())
    return has_frame and (not event.particle or "RP" in tree.tags()) and in_example >= n_compounds


def with_own_reward(model, requests):
    """Yield the mean of the best reward that the search reaches, and that of sampling as many sentences or more."""
    settings = read_group("search", "uct")
    at_once = {"rounds": 1, "round_size": settings["rounds"] * settings["round_size"]}
    for name, search in (("The search", {}), ("Sampling, then ranking", at_once)):
        generator, n_scored = Generator(model, search=settings | search), []

        def distinct_letters(texts, n_scored=n_scored):
            n_scored.append(len(texts))
            return [len(set(filter(str.isalpha, text.lower()))) for text in texts]

        best = [generator.generate(row["svo"], n=1, length=(8, 12), score=distinct_letters)[0] for row in requests]
        yield name, round(sum(n_scored) / len(requests)), mean(sentence.score for sentence in best)


def main():
    args = judging_arguments(__doc__)
    torch.set_num_threads(1)
    model, space = Model.load(), SyntaxSpace.load(device="cpu")
    requests, trial = (read_requests(args.data / f"steering_requests.{split}.jsonl") for split in (args.split, "val"))
    results, budget = {}, None
    for name, is_trained, search, reward in VARIANTS:
        own, size = space if is_trained else untrained(space), read_group("search", "uct")["round_size"]
        for _ in range(3 if budget else 0):
            seconds = timed(Generator(model, own, search | {"round_size": size}, reward), trial[::10])[1]
            size = size if name == "`reward=latent`" else round(size * budget / seconds)
        generator = Generator(model, own, search | {"round_size": size}, reward)
        budget = budget or timed(generator, trial[::10])[1]
        results[name] = timed(generator, requests)
    plain = [{key: value for key, value in request.items() if key != "like"} for request in requests]
    rows, seconds = timed(Generator(model), plain)
    results["No steering"] = [request | row for request, row in zip(requests, rows, strict=True)], seconds
    lines = []
    for number, (name, (rows, seconds)) in enumerate(results.items()):
        whole = judged(args.judge, rows, steering=True)
        last, fluency = (judged(args.judge, rows[-30:], True), judged(args.judge, rows)) if number < 2 else ({}, {})
        figures = [whole["cut"], whole["exact"], last.get("cut", ""), last.get("exact", "")]
        lines.append([name, f"{1000 * seconds:.0f}", *figures, fluency.get("roles", ""), fluency.get("nll_gap", "")])
    print(table(("Guide", "ms", "cut", "exact", "cut, last 30", "exact, last 30", "roles", "nll_gap"), lines))
    default = Generator(model, space)
    roomy = [row for row in results["The default"][0] if row["sentences"] and has_room(default, row)]
    print(f"\nIn {len(roomy)} rows the example has room for the triple: {judged(args.judge, roomy, steering=True)}\n")
    answerable = [row for row in results["No steering"][0] if row["sentences"]]
    print(table(("With `score=`", "sentences scored", "best score"), with_own_reward(model, answerable)))


if __name__ == "__main__":
    main()
