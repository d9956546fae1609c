"""Time flan-t5-base at its fastest: greedy, in batches of prompts of like length, on one thread.

python flan_batches.py prompts.txt
"""

import sys
import time
from pathlib import Path

import torch
from label_trees import DTYPE
from transformers import AutoModelForSeq2SeqLM, AutoTokenizer

BATCH_SIZE, MOST_TOKENS = 32, 48

if __name__ == "__main__":
    torch.set_num_threads(1)
    tokenizer = AutoTokenizer.from_pretrained("google/flan-t5-base")
    model = AutoModelForSeq2SeqLM.from_pretrained("google/flan-t5-base", dtype=DTYPE)
    prompts = sorted(Path(sys.argv[1]).read_text(encoding="utf-8").splitlines(), key=len)
    started = time.process_time()
    for first in range(0, len(prompts), BATCH_SIZE):
        batch = tokenizer(prompts[first : first + BATCH_SIZE], return_tensors="pt", padding=True)
        tokenizer.batch_decode(model.generate(**batch, max_new_tokens=MOST_TOKENS), skip_special_tokens=True)
    print((time.process_time() - started) / len(prompts))
