"""The words that go with a triple, by LDA (the paper's equations 3 and 4)."""

from collections.abc import Iterable

import numpy as np
from scipy.special import digamma

_ITERATIONS = 100


class Topics:
    def __init__(self, words: np.ndarray, log_lambda: np.ndarray, alpha: np.ndarray) -> None:
        """`log_lambda` [topics, words] holds each topic's Dirichlet posterior over the word ids in `words`."""
        self.words, self._alpha = words, alpha.astype(np.float64)
        self._lambda = np.exp(log_lambda.astype(np.float64))
        self._totals = self._lambda.sum(1, keepdims=True)

    def theta(self, document: Iterable[int]) -> np.ndarray:
        """Return the mean topic shares, by the variational updates of Blei et al. (2003). Unknown ids are skipped."""
        columns = [column for word in document for column in np.flatnonzero(self.words == word)]
        word_weights = np.exp(digamma(self._lambda[:, columns]) - digamma(self._totals))
        gamma = np.ones_like(self._alpha)
        for _ in range(_ITERATIONS):
            shares = word_weights * np.exp(digamma(gamma))[:, None]
            gamma = self._alpha + (shares / shares.sum(0)).sum(1)
        return gamma / gamma.sum()

    def word_probs(self, document: Iterable[int]) -> np.ndarray:
        """Return the sum over topics of phi x theta, for each of `words`."""
        return (self.theta(document)[:, None] * self._lambda / self._totals).sum(0)
