"""Gaussian process classification, with hyperparameters that maximise the marginal likelihood."""

import logging
from dataclasses import astuple, dataclass
from functools import cached_property
from typing import Annotated

import numpy as np
from scipy.linalg import bandwidth, blas, lapack
from scipy.optimize import minimize
from threadpoolctl import threadpool_limits

from pedlab.core.errors import PedlabError
from pedlab.learners.covariances import Covariance
from pedlab.learners.laplace import Mode, evidence_gradient, find_mode
from pedlab.learners.latent import (
    Hyperplane,
    Products,
    RbfExpansion,
    Standardiser,
    batches,
    both_classes,
    expected_sigmoid,
)
from pedlab.native.devices import CPU, Array, Device, chosen_device
from pedlab.parts import Finite, Natural, NonEmpty, Part, Positive, Shaped

log = logging.getLogger(__name__)

_BOUNDS = np.log([1e-2, 1e4])  # beyond these, float32 would no longer give p to 1e-3


@dataclass(frozen=True, eq=False)
class GpPosterior(Part):
    """A fitted GP: its training windows, and Laplace's approximation at them."""

    covariance: Covariance
    standardiser: Standardiser
    windows: Annotated[np.ndarray, Shaped(np.uint8, ("windows", "features")), NonEmpty()]
    weights: Annotated[np.ndarray, Shaped(np.float64, ("windows",))]
    whitening: Annotated[np.ndarray, Shaped(np.float32, ("windows", "windows"))]
    """Lower triangular. |whitening @ k|^2 is the variance that the data explain."""
    evidence: Finite

    def check(self) -> None:
        self.standardiser.check_width(self.windows)
        if bandwidth(self.whitening)[1] > 0:
            raise PedlabError("whitening must be lower triangular")

    @cached_property
    def latent(self) -> RbfExpansion | Hyperplane:
        """The posterior mean. p > 0.5 exactly where it is positive."""
        return self.covariance.weighted_sum(self.standardiser, self.windows, self.weights)

    @property
    def facts(self) -> dict[str, float]:
        return {"windows": len(self.windows), "evidence": self.evidence, **vars(self.covariance)}

    def predict_proba(self, X: np.ndarray) -> np.ndarray:
        """(n, 2) probabilities of background and person, for (n, features) uint8 windows."""
        moments = [self._predictor(part) for part in batches(X)]
        return both_classes(np.concatenate([expected_sigmoid(*each) for each in moments]))

    @cached_property
    def _predictor(self) -> "_Predictor":
        return _Predictor(self, chosen_device())


class _Predictor:
    """A posterior's arrays, held on a device."""

    def __init__(self, gp: GpPosterior, device: Device) -> None:
        self._covariance, self._device = gp.covariance, device
        self._products = Products(gp.standardiser, gp.windows, device)
        self._weights, self._whitening = map(device.xp.asarray, (gp.weights, gp.whitening))

    def __call__(self, X: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The latent mean and variance of each window."""
        xp, to_numpy = self._device.xp, self._device.to_numpy
        products, squares, own_squares = self._products(X)
        k = self._covariance(products, squares, own_squares, device=self._device)
        white = to_numpy(self._whiten(xp.astype(k, xp.float32).T))
        explained = np.einsum("nx,nx->x", white, white, dtype=float)
        return to_numpy(k @ self._weights), self._covariance.own(to_numpy(squares)) - explained

    def _whiten(self, k: Array) -> Array:
        if self._device is CPU:  # BLAS can skip the triangle of zeros
            return blas.strmm(1, self._whitening.T, k, trans_a=True, overwrite_b=True)
        return self._whitening @ k


@dataclass(frozen=True)
class GaussianProcess(Part):
    """With a logistic link and Laplace's approximation (Rasmussen and Williams 2006, chapter 3).

    >>> from pedlab.learners import SquaredExponential
    >>> X = np.array([[10, 20], [30, 10], [200, 220], [240, 190]], np.uint8)
    >>> model = GaussianProcess(SquaredExponential()).fit(X, np.array([False, False, True, True]))
    >>> (model.predict_proba(X)[:, 1] > 0.5).tolist()
    [False, False, True, True]
    """

    covariance: Covariance
    """Where the search for hyperparameters starts."""
    steps: Natural = 20
    """Of that search, at most. 0 keeps the hyperparameters as given."""
    tolerance: Positive = 1e-4
    """It stops at a gradient of this much log evidence for each window."""

    def fit(
        self, X: np.ndarray, y: np.ndarray, rng: np.random.Generator | None = None
    ) -> GpPosterior:
        """From (n, features) uint8 windows, and (n,) labels that are true for a person."""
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
