"""Print sacrebleu's lower-cased corpus BLEU of each row's first sentence against its `expected` ones.

python bleu.py results.jsonl
"""

import itertools
import json
import sys
from pathlib import Path

import sacrebleu

if __name__ == "__main__":
    rows = [json.loads(line) for line in Path(sys.argv[1]).read_text(encoding="utf-8").splitlines()]
    firsts = ["".join(row["sentences"][:1]) for row in rows]
    references = list(itertools.zip_longest(*(row["expected"] for row in rows)))
    print(sacrebleu.corpus_bleu(firsts, references, lowercase=True).score)
