"""Gaussian process classification, with hyperparameters that maximise the marginal likelihood."""

import logging
from dataclasses import astuple, dataclass
from functools import cached_property

import numpy as np
from scipy.linalg import blas, lapack
from scipy.optimize import minimize
from threadpoolctl import threadpool_limits

from pedlab.errors import PedlabError
from pedlab.learners.covariances import Covariance
from pedlab.learners.laplace import Mode, evidence_gradient, find_mode
from pedlab.learners.latent import (
    Bumps,
    Hyperplane,
    Products,
    Standardiser,
    batches,
    both_classes,
    check_finite,
    expected_sigmoid,
)

log = logging.getLogger(__name__)

_BOUNDS = np.log([1e-2, 1e4])  # beyond these, float32 would no longer give p to 1e-3


@dataclass(frozen=True, eq=False)
class GpPosterior:
    covariance: Covariance
    standardiser: Standardiser
    windows: np.ndarray
    """(n, features) uint8"""
    weights: np.ndarray
    whitening: np.ndarray
    """(n, n) float32, lower triangular. |whitening @ k|^2 is the variance that the data explain."""
    evidence: float

    def __post_init__(self) -> None:
        count = len(self.windows)
        check_finite("windows", self.windows, np.uint8, (count, len(self.standardiser.mean)))
        check_finite("weights", self.weights, np.float64, (count,))
        check_finite("whitening", self.whitening, np.float32, (count, count))

    @cached_property
    def latent(self) -> Bumps | Hyperplane:
        """The posterior mean. p > 0.5 exactly where it is positive."""
        return self.covariance.weighted_sum(self.standardiser, self.windows, self.weights)

    @property
    def facts(self) -> dict[str, float]:
        return {"windows": len(self.windows), "evidence": self.evidence, **vars(self.covariance)}

    def predict_proba(self, X: np.ndarray) -> np.ndarray:
        return both_classes(np.concatenate([self._positive(part) for part in batches(X)]))

    @cached_property
    def _products(self) -> Products:
        return Products(self.standardiser, self.windows)

    def _positive(self, X: np.ndarray) -> np.ndarray:
        products, squares, own_squares = self._products(X)
        k = self.covariance(products, squares, own_squares)
        white = blas.strmm(1, self.whitening.T, k.astype("f").T, trans_a=True, overwrite_b=True)
        explained = np.einsum("nx,nx->x", white, white, dtype=float)
        return expected_sigmoid(k @ self.weights, self.covariance.own(squares) - explained)


@dataclass(frozen=True)
class GaussianProcess:
    covariance: Covariance
    """Where the search for hyperparameters starts."""
    steps: int = 20
    """Of that search, at most. 0 keeps the hyperparameters as given."""
    tolerance: float = 1e-4
    """It stops at a gradient of this much log evidence for each window."""

    def __post_init__(self) -> None:
        if self.steps < 0 or not self.tolerance > 0:
            raise PedlabError(f"steps must be at least 0 and tolerance above 0: {self}")

    def fit(
        self, X: np.ndarray, y: np.ndarray, rng: np.random.Generator | None = None
    ) -> GpPosterior:
        standardiser = Standardiser.fit(X, y)
        with threadpool_limits(1):  # BLAS rounds differently on another number of threads
            covariance, mode = self._search(Products(standardiser, X).among_themselves(), y)
            whitening = lapack.dtrtri(mode.factor, lower=True)[0] * mode.root_precision
        whitening = np.ascontiguousarray(whitening, np.float32)
        return GpPosterior(covariance, standardiser, X, mode.weights, whitening, mode.evidence)

    def _search(self, products: tuple[np.ndarray, ...], y: np.ndarray) -> tuple[Covariance, Mode]:
        best = self.covariance
        best_mode = find_mode(best(*products), y, np.zeros(len(y)))
        start = np.log(astuple(best))

        def loss(logs: np.ndarray) -> tuple[float, np.ndarray]:
            nonlocal best, best_mode
            covariance = type(best)(*np.exp(logs).tolist())
            K = covariance(*products)
            known = np.array_equal(logs, start) and best is self.covariance
            mode = best_mode if known else find_mode(K, y, best_mode.latent)
            log.info("%s has log evidence %.2f", covariance, mode.evidence)
            if mode.evidence > best_mode.evidence:
                best, best_mode = covariance, mode
            gradient = evidence_gradient(mode, K, covariance.gradients(K, *products))
            return -mode.evidence / unit, -gradient / unit

        # The first step is as long as the gradient, so the loss is scaled to make that about 1.
        unit = len(y) / 10
        if self.steps:
            options = {"maxiter": self.steps, "gtol": 10 * self.tolerance}
            minimize(loss, start, jac=True, bounds=[_BOUNDS] * len(start), options=options)
        return best, best_mode
