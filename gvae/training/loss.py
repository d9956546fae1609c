"""The training loss: the ELBO's two terms, trees on the lines between codes, and cosines that match similarity."""

from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn import functional

from gvae.model.vae import GrammarVAE
from gvae.syntax.derivation import RULE
from gvae.training.batches import Batch

ACTIVE_VARIANCE = 0.01  # A unit is active if its mean varies by more over the data (Burda et al. 2016).
_CEILING_WEIGHT = 0.2  # Beside 1 for the measured pairs.
_NEAR_WEIGHT = 6  # The extra weight of a pair of equal trees. Near pairs decide what a search finds.
_LIFT = 0.05  # Many directions cannot all have a negative cosine to each other, so the target is raised a little.


class Terms(NamedTuple):
    """Each is a mean over the batch's trees."""

    loss: Tensor
    reconstruction: Tensor
    kl: Tensor
    lines: Tensor
    cosine: Tensor
    active_units: Tensor


def loss_terms(model: GrammarVAE, batch: Batch) -> Terms:
    settings, n = model.settings["model"], batch.encoded.n_trees
    mean, log_variance = model.encoder(batch.encoded)
    kl = (mean.square() + log_variance.exp() - 1 - log_variance).sum() / (2 * n)
    z = mean + settings["noise_scale"] * torch.randn_like(mean) * (log_variance / 2).exp()
    between = torch.lerp(mean.index_select(0, batch.ends[0]), mean.index_select(0, batch.ends[1]), batch.along[:, None])
    logits = model.masked_logits(torch.cat([z, between]), batch.decoded)
    with torch.autocast(mean.device.type, enabled=False):
        rules = batch.decoded.steps[:, RULE].long()
        per_row = ROW_LOSSES[settings["reconstruction"]](logits, rules) * batch.decoded.weight
        on_line = batch.decoded.tree >= n
        reconstruction, lines = (per_row * ~on_line).sum() / n, (per_row * on_line).sum() / n
        cosine = _cosine_error(mean, batch) if settings["pairs"] else kl.new_zeros(())
    total = reconstruction + lines + settings["kl_weight"] * kl + settings["cosine_weight"] * cosine
    return Terms(total, reconstruction, kl, lines, cosine, (mean.var(0, correction=0) > ACTIVE_VARIANCE).sum())


def _cosine_error(mean: Tensor, batch: Batch) -> Tensor:
    """The cosine should follow 2 x similarity - 1 on the measured pairs, and stay under its ceiling within a group.

    No directions can put all short trees as far from all long ones as that asks. So pairs of unlike size count less.
    """
    directions, (first, second) = functional.normalize(mean), batch.pairs
    nearness = (2 * batch.similarity - 1).relu()
    weights = _likeness(batch.sizes[first], batch.sizes[second]) * (1 + _NEAR_WEIGHT * nearness)
    cosines = (directions @ directions.T).flatten().index_select(0, first * len(mean) + second)
    measured = (weights * (cosines - _target(batch.similarity)).square()).sum() / weights.sum().clamp(min=1)
    groups = directions.index_select(0, batch.groups.flatten()).unflatten(0, batch.groups.shape)
    sizes = batch.sizes[batch.groups]
    weights = _likeness(sizes[:, :, None], sizes[:, None])
    excess = (groups @ groups.mT - _target(batch.ceiling)).relu()
    return measured + _CEILING_WEIGHT * (weights * excess.square()).sum() / weights.sum()


def _target(similarity: Tensor) -> Tensor:
    return (2 * similarity - 1 + _LIFT) / (1 + _LIFT)


def _likeness(sizes: Tensor, others: Tensor) -> Tensor:
    return (torch.minimum(sizes, others) / torch.maximum(sizes, others)).square()


def _cross_entropy(logits: Tensor, rules: Tensor) -> Tensor:
    return functional.cross_entropy(logits, rules, reduction="none")


def _binary_cross_entropy(logits: Tensor, rules: Tensor) -> Tensor:
    """Kusner's term: the masked softmax against the one-hot row, averaged over the rules."""
    probabilities = logits.float().softmax(1).clamp(1e-7, 1 - 1e-7)
    one_hot = torch.zeros_like(probabilities).scatter_(1, rules[:, None], 1)
    return functional.binary_cross_entropy(probabilities, one_hot, reduction="none").mean(1)


ROW_LOSSES = {"cross_entropy": _cross_entropy, "binary_cross_entropy": _binary_cross_entropy}
