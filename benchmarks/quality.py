"""Judge the generator's sentences, and print a Markdown table.

python -m benchmarks.quality --data DIR --judge JUDGE_FOLDER [--split val]
"""

import itertools
from collections import Counter

from benchmarks.judging import answered, judged, judging_arguments, read_requests
from gvae.cli.display import table
from mcts_nlg import Generator

FIGURES = ("roles", "length", "usable", "shapes", "padded", "nll_gap")
# Written for this benchmark. No caption has any of these subjects.
UNSEEN = """auditor,review,ledger diplomat,negotiate,treaty glacier,erode,valley senator,propose,amendment
chemist,synthesize,enzyme landlord,evict,tenant historian,analyze,manuscript plumber,unclog,drain
magistrate,dismiss,lawsuit beetle,devour,larva economist,forecast,inflation botanist,classify,fern
heiress,inherit,fortune locksmith,duplicate,key astronomer,discover,comet smuggler,conceal,contraband
notary,certify,affidavit weaver,dye,yarn janitor,disinfect,corridor editor,reject,essay
virus,infect,host archaeologist,unearth,urn pharmacist,dispense,medication lobbyist,persuade,legislator
detective,gather,evidence therapist,counsel,couple hacker,exploit,vulnerability curator,restore,fresco
physicist,rely on,theorem apprentice,mop up,spill""".replace("rely on", "rely_on").replace("mop up", "mop_up")


def commonest_addition(generator, requests):
    """Return the noun that is added to the most sentences, and their share."""
    sentences = [each for request in requests for each in generator.generate(request["svo"], length=(8, 10))]
    nouns = Counter()
    for sentence in sentences:
        nouns.update({leaf.word for leaf in sentence.tree.leaves() if leaf.label[:2] == "NN"} & set(sentence.added))
    noun, count = [*nouns.most_common(1), ("", 0)][0]
    return noun, count / len(sentences)


def main():
    args = judging_arguments(__doc__)
    generator = Generator.load()
    requests, edge = (read_requests(args.data / f"{name}.{args.split}.jsonl") for name in ("requests", "edge_requests"))
    unseen = [{"svo": svo.replace("_", " ").split(","), "length": [3, 12], "n": 10} for svo in UNSEEN.split()]
    sets = {
        f"`requests.{args.split}`": requests,
        **{
            f"Its triples at {low}-{low + 2} words": [
                {"svo": r["svo"], "n": 10, "length": [low, low + 2]} for r in requests
            ]
            for low in (4, 5)
        },
        "30 triples of words that captions lack": unseen,
        f"`edge_requests.{args.split}`, 3-5 words": edge[:30],
        f"`edge_requests.{args.split}`, 13-20 words": edge[30:],
    }
    answers = {name: answered(generator, own) for name, own in sets.items()}
    figures = (judged(args.judge, rows) for rows in answers.values())
    print(
        table(
            ("Requests", *FIGURES),
            ([name, *(f.get(k, "") for k in FIGURES)] for name, f in zip(sets, figures, strict=True)),
        )
    )
    noun, share = commonest_addition(generator, unseen)
    print(f"\nFor words that captions lack, at 8-10 words, the commonest added noun is {noun!r}, in {share:.1%}.")
    lengths = itertools.product(requests, range(8, 17))
    singles = answered(generator, [{"svo": request["svo"], "length": length, "n": 1} for request, length in lengths])
    n_refused = sum(not row["sentences"] for row in singles)
    print(f"{n_refused} of {len(singles)} requests for one length from 8 to 16 are refused.")


if __name__ == "__main__":
    main()
