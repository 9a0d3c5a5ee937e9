"""The relevance vector machine (Tipping 2001), with a radial basis function on each window."""

import logging
from dataclasses import dataclass
from typing import Annotated

import numpy as np
from scipy.linalg import solve_triangular
from threadpoolctl import threadpool_limits

from pedlab.core.errors import PedlabError
from pedlab.learners.covariances import SquaredExponential
from pedlab.learners.latent import (
    Products,
    RbfExpansion,
    Standardiser,
    batches,
    both_classes,
    expected_sigmoid,
)
from pedlab.learners.sparse_bayes import SparseFit, fit_sparse
from pedlab.parts import Count, Finite, Natural, NonEmpty, Part, Positive, Shaped

log = logging.getLogger(__name__)


@dataclass(frozen=True, eq=False)
class RvmPosterior(Part):
    """A fitted RVM. Far from its relevance vectors, only the bias is left."""

    latent: RbfExpansion
    """Its centres are the relevance vectors."""
    spread: Annotated[np.ndarray, Shaped(np.float64, ("rows", "columns"))]
    """spread.T @ spread is the posterior covariance of the bias and the weights."""
    windows: Natural
    evidence: Finite

    def check(self) -> None:
        terms = len(self.latent.weights)
        if self.spread.shape not in ((1 + terms, 1 + terms), (terms, 1 + terms)):  # or no bias
            raise PedlabError(f"spread must cover the bias and {terms} weights")

    @property
    def facts(self) -> dict[str, float]:
        return {
            "windows": self.windows,
            "relevance_vectors": len(self.latent.weights),
            "evidence": self.evidence,
            "length": self.latent.length,
        }

    def predict_proba(self, X: np.ndarray) -> np.ndarray:
        """(n, 2) probabilities of background and person, for (n, features) uint8 windows."""
        return both_classes(np.concatenate([self._positive(part) for part in batches(X)]))

    def _positive(self, X: np.ndarray) -> np.ndarray:
        basis = self.latent.basis(X)
        variance = ((self.spread[:, 0] + basis @ self.spread[:, 1:].T) ** 2).sum(axis=1)
        return expected_sigmoid(basis @ self.latent.weights + self.latent.bias, variance)


@dataclass(frozen=True)
class Rvm(Part):
    """Keeps only those training windows that raise the evidence.

    >>> X = np.array([[10, 20], [30, 10], [200, 220], [240, 190]], np.uint8)
    >>> model = Rvm().fit(X, np.array([False, False, True, True]))
    >>> (model.predict_proba(X)[:, 1] > 0.5).tolist()
    [False, False, True, True]
    """

    lengths: Annotated[tuple[Positive, ...], NonEmpty()] = (1.0,)
    """The length scale is whichever of these has the most evidence."""
    rounds: Count = 60
    tolerance: Positive = 0.1
    """The search ends once rounds add less log evidence than this."""

    def fit(
        self, X: np.ndarray, y: np.ndarray, rng: np.random.Generator | None = None
    ) -> RvmPosterior:
        """From (n, features) uint8 windows, and (n,) labels that are true for a person."""
        standardiser = Standardiser.fit(X, y)
        with threadpool_limits(1):  # BLAS rounds differently on another number of threads
            products = Products(standardiser, X).among_themselves()
            fits = {length: self._fit(products, y, length) for length in self.lengths}
            length, fit = max(fits.items(), key=lambda item: item[1].evidence)
            root = solve_triangular(fit.factor, np.eye(len(fit.factor)), lower=True)
        terms = fit.relevant[fit.relevant > 0]
        spread = np.zeros((len(root), 1 + len(terms)))
        spread[:, spread.shape[1] - len(root) :] = root  # the bias may have been pruned too
        latent = RbfExpansion(
            standardiser, X[terms - 1], fit.weights[terms], length, fit.weights[0]
        )
        return RvmPosterior(latent, spread, len(X), fit.evidence)

    def _fit(self, products: tuple[np.ndarray, ...], y: np.ndarray, length: float) -> SparseFit:
        basis = np.vstack([np.ones(len(y)), SquaredExponential(1, length)(*products)])
        fit = fit_sparse(basis, y, self.rounds, self.tolerance)
        log.info("length %g: %d functions, evidence %.2f", length, len(fit.relevant), fit.evidence)
        return fit
