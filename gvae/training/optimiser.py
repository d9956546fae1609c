"""Muon (Jordan et al. 2024) for the hidden matrices, and AdamW for the rest, as one optimiser.

torch's own Muon takes only matrices, and always computes in bfloat16, which many CPUs emulate slowly.
"""

from collections.abc import Callable
from typing import Any

import torch
from torch import Tensor, nn

from gvae.model.precision import fast_dtype

_QUINTIC = (3.4445, -4.7750, 2.0315)
_ITERATIONS = 5
_MOMENTUM = 0.9
_TABLE_SPEED = 3  # Each row of a look-up table is seldom used, so it takes larger steps.


def orthogonalise(matrix: Tensor) -> Tensor:
    """Move every singular value near 1, by Newton-Schulz iteration."""
    tall = matrix.shape[0] > matrix.shape[1]
    x = (matrix / (matrix.norm() + 1e-7)).to(fast_dtype(matrix.device))
    x = x.T.contiguous() if tall else x
    a, b, c = _QUINTIC
    for _ in range(_ITERATIONS):
        gram = x @ x.T
        x = torch.addmm(x, torch.addmm(gram, gram, gram, beta=b, alpha=c), x, beta=a)
    return x.T if tall else x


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
        hidden = self.param_groups[0]
        with torch.no_grad():
            for parameter in hidden["params"]:
                grad, parameter.grad = parameter.grad, None  # AdamW passes over a parameter without a gradient.
                state = self.state[parameter]
                if not state:
                    state.update(step=torch.zeros(()), momentum=torch.zeros_like(parameter))
                update = orthogonalise(grad.lerp(state["momentum"].lerp_(grad, 1 - _MOMENTUM), _MOMENTUM))
                parameter.mul_(1 - hidden["lr"] * hidden["weight_decay"])
                parameter.add_(update, alpha=-hidden["lr"] * 0.2 * max(parameter.shape) ** 0.5)
        super().step()
        return loss
