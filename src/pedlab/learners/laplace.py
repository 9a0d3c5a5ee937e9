"""Laplace's approximation for a logistic link: Rasmussen and Williams, algorithms 3.1 and 5.1."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from scipy.linalg import cho_solve, cholesky, lapack
from scipy.special import expit

_NEWTON_STEPS = 100


@dataclass(frozen=True, eq=False)
class Mode:
    """The normal distribution fitted at the most probable latent values."""

    weights: np.ndarray
    """The latent values are the covariance matrix times these."""
    latent: np.ndarray
    root_precision: np.ndarray
    """The square root of the likelihood's curvature, W."""
    factor: np.ndarray
    """The lower Cholesky factor of I + sqrt(W) K sqrt(W)."""
    evidence: float
    """The log marginal likelihood."""


def log_likelihood(latent: np.ndarray, y: np.ndarray) -> float:
    """Of (n,) boolean labels, given their log-odds."""
    return -float(np.logaddexp(0, np.where(y, -latent, latent)).sum())


def find_mode(K: np.ndarray, y: np.ndarray, guess: np.ndarray, tolerance: float = 1e-3) -> Mode:
    """Newton's method from a guess at the latent values, until none moves by `tolerance`."""
    weights, latent, height = np.zeros(len(y)), guess, -np.inf
    for _ in range(_NEWTON_STEPS):
        p = expit(latent)
        root = np.sqrt(p * expit(-latent))
        B = K * root
        B *= root[:, None]
        B.flat[:: len(y) + 1] += 1
        factor = cholesky(B.T, lower=True, overwrite_a=True, check_finite=False)
        b = root**2 * latent + y - p
        step = b - root * cho_solve((factor, True), root * (K @ b), check_finite=False) - weights
        last_height, last_latent, origin, change = height, latent, K @ weights, K @ step
        for share in 0.5 ** np.arange(30):
            latent = origin + share * change
            height = log_likelihood(latent, y) - (weights + share * step) @ latent / 2
            if height >= last_height - 1e-9:
                break
        weights = weights + share * step
        if np.abs(latent - last_latent).max() < tolerance:
            break
    return Mode(weights, latent, root, factor, float(height - np.log(factor.diagonal()).sum()))


def evidence_gradient(mode: Mode, K: np.ndarray, gradients: Iterable[np.ndarray]) -> np.ndarray:
    """For each gradient of K, that of the evidence, including the shift of the mode."""
    R = lapack.dpotri(mode.factor, lower=True)[0].T
    explained = 1 - R.diagonal()  # W times the posterior variance
    R += np.triu(R, 1).T
    R *= mode.root_precision
    R *= mode.root_precision[:, None]
    by_latent = explained * (expit(mode.latent) - 0.5)

    def along(C: np.ndarray) -> float:
        b = C @ mode.weights
        return (mode.weights @ b - np.vdot(R, C)) / 2 + by_latent @ (b - K @ (R @ b))

    return np.array([along(C) for C in gradients])
