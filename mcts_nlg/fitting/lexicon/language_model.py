"""A pretrained language model, asked how likely a word is between some opening words and a next one."""

import copy
from collections import defaultdict
from collections.abc import Sequence

import numpy as np
import torch

from gvae.errors import InputError, quote
from gvae.io.batches import chunks
from gvae.model.precision import fast_dtype

_TOKENS_PER_BATCH = 384


class LanguageModel:
    def __init__(self, name: str) -> None:
        """`name` is a causal model's folder, or its name on Hugging Face's hub."""
        try:
            from transformers import AutoModelForCausalLM, AutoTokenizer
        except ImportError:
            raise InputError("The language model needs transformers. Run: pip install 'gvae[lexicon]'") from None
        dtype = fast_dtype(torch.device("cpu"))
        try:
            self._tokenizer = AutoTokenizer.from_pretrained(name)
            self._network = AutoModelForCausalLM.from_pretrained(name, dtype=dtype, use_safetensors=True)
        except (OSError, ValueError):
            raise InputError(f"Cannot load the language model {quote(name)}. Give its folder, or go online.") from None

    def _tokens(self, texts: Sequence[str]) -> list[list[int]]:
        return self._tokenizer(list(texts), add_special_tokens=False).input_ids

    @torch.inference_mode()
    def chances(self, opening: str, words: Sequence[str], endings: Sequence[str]) -> np.ndarray:
        """Return [words, endings]: the chance that a text starts with the opening, that word and that one token."""
        start = torch.tensor([[self._tokenizer.bos_token_id, *self._tokens([opening])[0]]])
        opened = self._network(start)
        next_chances = opened.logits[0].float().softmax(-1)
        of_opening = next_chances[:-1].gather(1, start.T[1:]).double().prod()
        last_tokens = [tokens[0] for tokens in self._tokens(endings)]
        spelt, rows_by_length = self._tokens([f" {word}" for word in words]), defaultdict(list)
        for row, tokens in enumerate(spelt):
            rows_by_length[len(tokens)].append(row)
        found = np.zeros((len(words), len(endings)))
        for length, all_rows in rows_by_length.items():
            for rows in chunks(all_rows, _TOKENS_PER_BATCH // length):
                batch, past = torch.tensor([spelt[row] for row in rows]), copy.deepcopy(opened.cache)
                past.batch_repeat_interleave(len(rows))
                following = self._network(batch, cache=past).logits.softmax(-1, dtype=torch.float32)
                of_word = next_chances[-1, batch[:, :1]] * following[:, :-1].gather(2, batch[:, 1:, None]).prod(1)
                found[rows] = (of_opening * of_word.double() * following[:, -1, last_tokens]).numpy()
        return found
