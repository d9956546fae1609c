"""The distribution that samples are drawn from."""

import numpy as np
import torch
from torch import Tensor, nn

GROUP_SIZE = 8
_POWER_ITERATIONS = 8


class Prior(nn.Module):
    """An even mixture of Gaussians, each with the mean and the covariance of a few neighbouring training codes.

    Codes fill only a thin part of the space, so N(0, I) would mostly miss them. With no components it is N(0, I).
    """

    groups: Tensor  # float16 [components, GROUP_SIZE, latent]

    def __init__(self, n_components: int, latent: int) -> None:
        super().__init__()
        self.register_buffer("groups", torch.ones(n_components, GROUP_SIZE, latent, dtype=torch.float16))

    def fit(self, codes: np.ndarray) -> None:
        """Group `GROUP_SIZE` codes for each component, by halving them again and again along their main axis."""
        waiting, groups = [codes], []
        while waiting:
            points = waiting.pop()
            if len(points) == GROUP_SIZE:
                groups.append(points)
                continue
            centred = points - points.mean(0)
            along = centred @ centred[0]
            for _ in range(_POWER_ITERATIONS):
                along = centred @ (along / (np.linalg.norm(along) + 1e-9) @ centred)
            waiting += np.split(points[np.argsort(along)], [len(points) // (2 * GROUP_SIZE) * GROUP_SIZE])
        self.groups.copy_(torch.from_numpy(np.stack(groups)))

    def sample(self, n: int, rng: np.random.Generator) -> np.ndarray:
        """The draws are spread evenly over the components, and scaled to the length that codes have."""
        n_components, _, latent = self.groups.shape
        if not n_components:
            return rng.standard_normal((n, latent), np.float32)
        components = rng.permutation((np.arange(n) + rng.random(n)) * n_components // n).astype(int)
        groups = self.groups.cpu().numpy()[components].astype(np.float32)
        means, noise = groups.mean(1, keepdims=True), rng.standard_normal((n, 1, GROUP_SIZE), np.float32)
        points = (means + noise @ (groups - means) / GROUP_SIZE**0.5)[:, 0]
        return points / np.sqrt(np.square(points).mean(1, keepdims=True))
