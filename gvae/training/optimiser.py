"""Muon (Jordan et al. 2024) for the hidden matrices, and AdamW for the rest, as one optimiser.

torch's own Muon takes only matrices, and always computes in bfloat16, which many CPUs emulate slowly.
"""

from collections.abc import Callable, Sequence
from typing import Any

import torch
from torch import Tensor, nn

from gvae.model.precision import fast_dtype

_QUINTIC = (3.4445, -4.7750, 2.0315)
_ITERATIONS = 5
_MOMENTUM = 0.9
_ADAM_STEP = 0.2  # The usual root mean square of AdamW's step, at a learning rate of 1.
_TABLE_SPEED = 3  # Each row of a look-up table is seldom used, so it takes larger steps.


def orthogonalise(matrices: Sequence[Tensor], together: bool) -> list[Tensor]:
    """Move every singular value of each matrix near 1, by Newton-Schulz iteration.

    `together` pads them all with zeros to one stack. That changes no result, and is more arithmetic in fewer calls.
    """
    if not together:
        return [orthogonalise([matrix], together=True)[0] for matrix in matrices]
    are_tall = [matrix.shape[0] > matrix.shape[1] for matrix in matrices]
    wide = [matrix.T if is_tall else matrix for matrix, is_tall in zip(matrices, are_tall, strict=True)]
    x = wide[0].new_zeros(len(wide), *map(max, zip(*(matrix.shape for matrix in wide), strict=True)))
    corners = [(number, slice(matrix.shape[0]), slice(matrix.shape[1])) for number, matrix in enumerate(wide)]
    torch._foreach_copy_([x[corner] for corner in corners], wide)
    x = (x / (torch.linalg.matrix_norm(x, keepdim=True) + 1e-7)).to(fast_dtype(x.device))
    a, b, c = _QUINTIC
    for _ in range(_ITERATIONS):
        gram = x.bmm(x.mT)
        x = torch.baddbmm(x, torch.baddbmm(gram, gram, gram, beta=b, alpha=c), x, beta=a)
    return [x[corner].T if is_tall else x[corner] for corner, is_tall in zip(corners, are_tall, strict=True)]


class Muon(torch.optim.AdamW):
    """The matrices' steps are scaled to the size of AdamW's (Liu et al. 2025), so both share one learning rate."""

    def __init__(self, model: nn.Module, lr: float, weight_decay: float) -> None:
        groups: dict[str, list[Tensor]] = {"hidden": [], "table": [], "other": []}
        for name, parameter in model.named_parameters():
            is_hidden = parameter.ndim == 2 and not any(part in name for part in ("output", "log_variance"))
            groups["table" if name.endswith("table") else "hidden" if is_hidden else "other"].append(parameter)
        listed: list[dict[str, Any]] = [
            {"params": groups["hidden"], "weight_decay": weight_decay},
            {"params": groups["table"], "lr": lr * _TABLE_SPEED},
            {"params": groups["other"]},
        ]
        super().__init__(listed, lr, betas=(0.9, 0.99), weight_decay=0, fused=True)
        self._step_supports_amp_scaling = False  # Only the fused AdamW half would undo a float16 loss scale.

    def step(self, closure: Callable[[], Any] | None = None) -> Any:
        loss = closure() if closure else None
        self._step_matrices(self.param_groups[0])
        super().step()
        return loss

    @torch.no_grad()
    def _step_matrices(self, group: dict[str, Any]) -> None:
        matrices, grads = group["params"], [matrix.grad for matrix in group["params"]]
        for matrix in matrices:
            matrix.grad = None  # AdamW passes over a parameter without a gradient.
            if not self.state[matrix]:
                self.state[matrix].update(step=matrix.new_zeros(()), momentum=torch.zeros_like(matrix))
        momenta = [self.state[matrix]["momentum"] for matrix in matrices]
        torch._foreach_lerp_(momenta, grads, 1 - _MOMENTUM)
        updates = orthogonalise(torch._foreach_lerp(grads, momenta, _MOMENTUM), matrices[0].device.type != "cpu")
        torch._foreach_mul_(matrices, 1 - group["lr"] * group["weight_decay"])
        for matrix, update in zip(matrices, updates, strict=True):
            matrix.add_(update, alpha=-group["lr"] * _ADAM_STEP * max(matrix.shape) ** 0.5)
