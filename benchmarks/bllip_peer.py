"""Time the BLLIP reranking parser with tags given, as it labelled the caption trees.

    python bllip_peer.py MODEL_FOLDER < sentences.json

The input is a list of sentences, each a list of [word, tag]. It prints the CPU seconds, loading excluded.
This file imports nothing of ours, so that it runs in any environment that has bllipparser.
"""

import json
import sys
import time

from bllipparser import RerankingParser


def main(folder: str) -> None:
    parser = RerankingParser()
    parser.load_parser_model(f"{folder}/parser", nbest=15, overparsing=10)
    parser.load_reranker_model(f"{folder}/reranker/features", f"{folder}/reranker/weights")
    sentences = json.load(sys.stdin)
    start = time.process_time()
    for sentence in sentences:
        words, tags = zip(*sentence, strict=True)
        parser.parse_tagged(list(words), dict(enumerate(tags)))
    print(time.process_time() - start)


if __name__ == "__main__":
    main(sys.argv[1])
