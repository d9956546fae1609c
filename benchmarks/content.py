"""Score the generator against sentences that people wrote for the same content, and print Markdown tables.

python -m benchmarks.content --data DIR --judge JUDGE_FOLDER [--split val]
"""

import random
import re
from statistics import mean

from benchmarks.judging import answered, bleu, judging_arguments, read_requests
from gvae import InputError
from gvae.cli.display import table
from gvae.io.files import open_text
from gvae.syntax.tree import Tree
from mcts_nlg import Generator

# The writers of scene captions left these out at will.
OPTIONAL_WORDS = {"a", "an", "the", "is", "are", "that", "which", "who"}
UNSTEERED = {"like": None, "n": 200, "tense": "past", "aspect": "simple", "extras": False}
SHORT, LONG = 15, 25  # words


def words(text, match):
    """A row's `match` says what may differ: commas; with `words` any mark and case; with `loose` small words too."""
    if match is None:
        return text.replace(", ", " ").replace("!", ".").split()
    return [word for word in re.findall(r"\w+", text.lower()) if match != "loose" or word not in OPTIONAL_WORDS]


def hits(row):
    expected = [words(text, row.get("match")) for text in row["expected"]]
    return [words(text, row.get("match")) in expected for text in row["sentences"]]


def against_people(generator, args):
    def requests(name):
        return read_requests(args.data / f"{name}.{args.split}.jsonl")

    sets = {
        "`cases`": answered(generator, read_requests(args.data / "cases.jsonl")),
        "`structures`": answered(generator, requests("structures")),
        "`structures`, with no example": answered(generator, requests("structures"), **UNSTEERED),
        **{f"`{name}`": answered(generator, requests(name)) for name in ("voice", "scenes", "graphs")},
    }
    for name, rows in sets.items():
        found = [hits(row) for row in rows]
        shares = mean(map(bool, found)), mean(any(own[:1]) for own in found), mean(map(any, found))
        yield name, len(rows), *shares, bleu(args.judge, rows)


def read_prose(path):
    """Return each sentence with its top phrase."""
    with open_text(path) as stream:
        rows = [line.rstrip("\n").split("\t") for line in stream]
    return [(text, Tree.from_brackets(tree).children[0]) for _, text, tree in rows]


def is_statement(text, top):
    labels = [child.label for child in top.children]
    return top.label == "S" and text.endswith(".") and "NP" in labels and "VP" in labels[labels.index("NP") :]


def changes_for(text, top):
    """Return the changes that apply to a sentence, judged by the treebank's tree and not by our own reading."""
    if not is_statement(text, top):
        return [{"form": "sentence"}] if top.label == "SQ" else []
    verbs = [next(child for child in top.children if child.label == "VP")]
    while inner := [child for child in verbs[-1].children if child.label == "VP"]:
        verbs.append(inner[0])
    changes = [{"form": "question"}, {"negated": not re.search(r"n['’]t\b|\b(not|never|cannot)\b", text)}]
    tense = {"VBD": "present", "VBZ": "past", "VBP": "past"}.get(verbs[0].tags()[0])
    heads = [phrase.leaves()[0].word.lower() for phrase in verbs]
    has_object = [child.label for child in verbs[-1].children[1:2]] == ["NP"]
    is_stative = re.fullmatch(r"is|are|was|were|am|be(en|ing)?|['’]\w+|ha(s|d|ve)|bec[oa]mes?", heads[-1])
    return changes + [{"tense": tense}] * bool(tense) + [{"voice": "passive"}] * (has_object and not is_stative)


def rewritten(generator, text, **change):
    try:
        return generator.generate(text=text, n=1, **change)[0].text
    except InputError:
        return None


def random_rewrites(generator, prose):
    """Return (text, change, answer) for each sentence that some change applies to."""
    rng = random.Random(0)
    options = [(text, changes_for(text, top)) for text, top in prose if len(text.split()) <= LONG]
    chosen = [(text, rng.choice(changes)) for text, changes in options if changes]
    return [(text, change, rewritten(generator, text, **change)) for text, change in chosen]


def on_prose(generator, prose):
    short = [text for text, top in prose if is_statement(text, top) and len(text.split()) <= SHORT and "," not in text]
    questions = [rewritten(generator, text, form="question") for text in short]
    back = [question and rewritten(generator, question, form="sentence") for question in questions]
    yield "Made a question, and back word for word", len(short), mean(map(str.__eq__, short, map(str, back)))
    rewrites = random_rewrites(generator, prose)
    yield "Answered, with a random change", len(rewrites), mean(answer is not None for *_, answer in rewrites)


def main():
    args, generator = judging_arguments(__doc__), Generator.load()
    print(table(("Requests", "rows", "answered", "first", "among", "BLEU"), against_people(generator, args)))
    prose = read_prose(args.data / f"prose.{args.split}.tsv.gz")
    print("\n" + table(("Sentences of prose", "rows", "share"), on_prose(generator, prose)))


if __name__ == "__main__":
    main()
