"""Morphs in real words, for the TensorBoard of a GVAE in training. `conf/train.yaml` names this function."""

from gvae.cli.display import table
from gvae.errors import InputError
from gvae.space import SyntaxSpace
from mcts_nlg.generator import Generator
from mcts_nlg.stored.model import Model

MORPHS = [
    ("man,ride,horse", "A boy kicks a ball.", "A young boy in a red shirt is kicking a ball in a park."),
    ("dog,eat,bread", "A girl is reading a book.", "A book is being read by a little girl."),
]


def morph_rows(space: SyntaxSpace) -> str:
    """Return a Markdown table with a row for each step of each morph; nothing for a model that cannot hold them."""
    if not space.is_english:
        return ""
    generator = Generator(Model.load(), space, reward={"reread": 0})
    try:
        morphs = [(svo, generator.generate(svo, like=like, toward=toward)) for svo, like, toward in MORPHS]
    except InputError:
        return ""
    rows = [(svo, step, s.text, s.cosine, s.distance) for svo, morph in morphs for step, s in enumerate(morph, 1)]
    return table(("triple", "step", "sentence", "cosine to the first example", "tree distance"), rows)
