"""The built-in tagger and parser: the span network, its vocabulary and the chart decoder."""

import json
import os
import zlib
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict
from typing import Any

import numpy as np
import torch

from gvae.errors import InputError
from gvae.io.batches import chunks
from gvae.io.files import PathLike, quote_path
from gvae.io.folder import load_folder, save_folder
from gvae.parsing.chart import Chain, best_spans, build_tree
from gvae.parsing.network import NetworkSize, SpanNetwork
from gvae.parsing.parser import Parser
from gvae.parsing.tokens import Sentence
from gvae.parsing.vocabulary import Vocabulary
from gvae.syntax.convention import close
from gvae.syntax.tree import TAGS, Tree

KIND = "parser"
TAG_LIST = tuple(sorted(TAGS))
_SPANS_PER_BATCH = {"cpu": 6_000, "cuda": 500_000}
# The first word always has a capital, which the network overrates: "Bread is eaten" names nobody. In nats.
_FIRST_WORD_NAME_PENALTY = 2.0
# oneDNN, which runs the LSTM on a CPU, keeps code for each shape of batch: over 200 MB at its default of 1,024.
_CACHED_KERNELS = "128"
_MAX_WORD_LIST_BYTES = 1 << 26


class BuiltinParser(Parser):
    """`chains` are the span labels, and the first is the empty one."""

    def __init__(self, vocabulary: Vocabulary, chains: Sequence[Chain], size: NetworkSize) -> None:
        self.vocabulary, self.chains, self.size = vocabulary, list(chains), size
        self.network = SpanNetwork(size, len(vocabulary), len(TAG_LIST), len(chains)).eval()

    @staticmethod
    def load(folder: PathLike, device: torch.device) -> "BuiltinParser":
        """Load a parser that `gvae.train_parser` wrote."""
        settings, arrays = load_folder(folder, KIND)
        try:
            size = NetworkSize(**settings["size"])
            words = json.loads(zlib.decompressobj().decompress(arrays.pop("word_lists").data, _MAX_WORD_LIST_BYTES))
            vocabulary = Vocabulary(words["known"], words["lexicon"], size.n_buckets)
            # Layers draw their first weights at random, which must not disturb the caller's random numbers.
            with torch.random.fork_rng(devices=[]):
                parser = BuiltinParser(vocabulary, [tuple(chain) for chain in settings["chains"]], size)
            parser.network.load_state_dict({name: torch.from_numpy(array) for name, array in arrays.items()})
        except (KeyError, TypeError, ValueError, RuntimeError, zlib.error):
            raise InputError(f"The parser at {quote_path(folder)} is damaged. Rebuild it.") from None
        parser.network.to(device)
        return parser

    def save(self, folder: PathLike) -> None:
        """Store the parser, with its weights in float16."""
        arrays = {name: tensor.cpu().half().numpy() for name, tensor in self.network.state_dict().items()}
        words = json.dumps({"known": self.vocabulary.words, "lexicon": self.vocabulary.lexicon})
        arrays["word_lists"] = np.frombuffer(zlib.compress(words.encode(), 9), np.uint8)
        save_folder(folder, KIND, {"size": asdict(self.size), "chains": self.chains}, arrays)

    def parse_sentences(self, sentences: Sequence[Sentence]) -> list[Tree]:
        os.environ.setdefault("ONEDNN_PRIMITIVE_CACHE_CAPACITY", _CACHED_KERNELS)  # Read when oneDNN first runs.
        places_by_length = defaultdict(list)
        for place, sentence in enumerate(sentences):
            places_by_length[len(sentence.words)].append(place)
        spans_per_batch = _SPANS_PER_BATCH.get(self.network.words.device.type, _SPANS_PER_BATCH["cpu"])
        trees: dict[int, Tree] = {}
        for length, places in places_by_length.items():
            for batch in chunks(places, 1 + spans_per_batch // (length * (length + 1) // 2 + length)):
                trees.update(zip(batch, self._parse_batch([sentences[place] for place in batch]), strict=True))
        return [trees[place] for place in range(len(sentences))]

    def _parse_batch(self, sentences: list[Sentence]) -> list[Tree]:
        length = len(sentences[0].words)
        tags, gains, labels = self._score([sentence.words for sentence in sentences])
        chosen = np.empty((len(sentences), 2 * length, 3), np.int64)
        counts = np.empty(len(sentences), np.int64)
        best_spans(gains, labels, length, chosen, counts)
        trees = []
        for sentence, tag_ids, spans, count in zip(sentences, tags.T.tolist(), chosen, counts.tolist(), strict=True):
            leaves = [Tree(TAG_LIST[tag], (), word) for tag, word in zip(tag_ids, sentence.words, strict=True)]
            trees.append(close(build_tree(leaves, spans[:count].tolist(), self.chains), sentence.mark))
        return trees

    def _starts_with_common_noun(self, words: Sequence[str]) -> bool:
        tags = self.vocabulary.dictionary_tags(words[0])
        return "NN" in tags and "NNP" not in tags and not any(word[0].isupper() for word in words[1:2])

    @torch.inference_mode()
    def _score(self, sentences: list[tuple[str, ...]]) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Return the best tags, each span's best label, and that label's log odds against no phrase.

        This runs in float32: bfloat16 rounds differently for each batch size, and would make trees depend on it.
        """
        device = self.network.words.device
        with _full_precision(device):
            tag_logits, label_logits = self.network(torch.from_numpy(self.vocabulary.encode(sentences)).to(device))
        is_common = torch.tensor([self._starts_with_common_noun(words) for words in sentences], device=device)
        tag_logits[0, :, TAG_LIST.index("NNP")] -= _FIRST_WORD_NAME_PENALTY * is_common
        best, labels = label_logits[..., 1:].max(-1)
        gains = best - label_logits[..., 0]
        return tag_logits.argmax(-1).cpu().numpy(), gains.cpu().numpy(), (labels + 1).cpu().numpy()


@contextmanager
def _full_precision(device: torch.device) -> Iterator[None]:
    """Keep TF32 and bfloat16 out of float32 products, whatever the caller has allowed for their own models."""
    backends: Any = torch.backends
    on_gpu = device.type == "cuda"
    operations = (backends.cudnn.rnn, backends.cuda.matmul) if on_gpu else (backends.mkldnn.rnn, backends.mkldnn.matmul)
    rounding = [(each, each.fp32_precision) for each in operations if each.fp32_precision not in ("ieee", "none")]
    for operation, _ in rounding:
        operation.fp32_precision = "ieee"
    try:
        yield
    finally:
        for operation, precision in rounding:
            operation.fp32_precision = "none"  # It follows the general setting again, if that is where it came from.
            if operation.fp32_precision != precision:
                operation.fp32_precision = precision
