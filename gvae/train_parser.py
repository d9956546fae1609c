"""Train the built-in tagger and parser on trees with words.

    python -m gvae.train_parser input=my_trees.mrg output=my_parser
    python -m gvae.parse text="Dogs chase cats." parser.path=my_parser

An interrupted run continues from its last whole epoch when it is started again.
"""

from dataclasses import asdict, fields
from pathlib import Path

from gvae.cli.command import run_command
from gvae.cli.display import note, progress
from gvae.cli.overrides import Settings
from gvae.errors import InputError, check_range
from gvae.io.files import quote_path
from gvae.io.folder import check_vacant
from gvae.io.resumable import fingerprint
from gvae.io.treebank import read_trees
from gvae.parser_training.scoring import score_parser

_RANGES = {
    "epochs": (1, 10_000),
    "batch_tokens": (1, 10**6),
    "learning_rate": (1e-9, 1),
    "dropout": (0, 0.9),
    "balance": (0, 1),
    "augmented_share": (0, 10),
    "seed": (0, 2**32),
    "size.word": (1, 1024),
    "size.feature": (1, 1024),
    "size.n_buckets": (8, 65_536),
    "size.hidden": (1, 1024),
    "size.n_layers": (1, 8),
    "size.span": (1, 1024),
}


def main(settings: Settings) -> None:
    _check(settings)
    training_files, validation_files = _split_files(Path(settings.input))
    held_out = {file.name: list(read_trees(file)) for file in validation_files}

    from gvae.parser_training.packing import PackedTrees
    from gvae.parser_training.trainer import ParserTrainer, Recipe
    from gvae.parsing.devices import choose_device  # These load torch, which help and mistakes need not wait for.
    from gvae.parsing.network import NetworkSize

    recipe = Recipe(**{field.name: settings[field.name] for field in fields(Recipe)})
    device = choose_device(settings.device)
    treebanks = (progress(read_trees(file), "trees") for file in training_files)
    trees = PackedTrees(treebanks, recipe.augmented_share > 0, settings.retag_to, recipe.seed)
    trainer = ParserTrainer(trees, NetworkSize(**settings.size), recipe, device)
    del trees
    unfinished = Path(settings.output) / ".unfinished.pt"
    job = fingerprint([asdict(recipe), settings.size, settings.retag_to], *training_files)
    trainer.resume(unfinished, job)
    while trainer.n_epochs_done < recipe.epochs:
        loss = trainer.train_epoch(lambda batches, total: progress(batches, "batches", total))
        trainer.save_progress(unfinished, job)
        scores = {name: score_parser(trainer.parser, trees) for name, trees in held_out.items()}
        figures = [f"  {name}: F1 {score.f1:.4f} tags {score.tag_accuracy:.4f}" for name, score in scores.items()]
        note(f"epoch {trainer.n_epochs_done}/{recipe.epochs}  loss {loss:.4f}{''.join(figures)}")
    trainer.parser.save(settings.output)
    unfinished.unlink()
    print(f"parser.path={Path(settings.output).resolve()}")


def _check(settings: Settings) -> None:
    if not settings.input or not settings.output:
        raise InputError("Give the trees and a folder for the parser, as in input=my_trees.mrg output=my_parser.")
    values = settings | {f"size.{name}": value for name, value in settings.size.items()}
    for name, (low, high) in _RANGES.items():
        check_range(name, values[name], low, high)
    check_vacant(settings.output, settings.overwrite)


def _split_files(path: Path) -> tuple[list[Path], list[Path]]:
    """Return the treebanks to train on, and those to report on."""
    training = sorted(path.glob("*.train.*")) if path.is_dir() else []
    if not path.exists():
        raise InputError(f"There is no {quote_path(path)}. Give a treebank file or folder.")
    validation = [file.with_name(file.name.replace(".train.", ".val.")) for file in training]
    return training or [path], [file for file in validation if file.exists()]


if __name__ == "__main__":
    run_command("train_parser", main, __doc__)
