"""Sparse Bayesian logistic regression, by the sequential method of Tipping and Faul (2003).

Each basis function's weight has its own prior variance. Maximising the evidence sets most to 0.
"""

from dataclasses import dataclass

import numpy as np
from scipy.linalg import cho_solve, cholesky, solve_triangular
from scipy.special import expit

from pedlab.learners.laplace import log_likelihood

_NEWTON_STEPS = 50
_CHANGES_A_ROUND = 50
_PATIENCE = 5
_AHEAD = 24  # likely choices that share one pass over the basis


@dataclass(frozen=True, eq=False)
class SparseFit:
    """Laplace's approximation to the posterior of the weights."""

    variances: np.ndarray
    """The prior variance of every basis function's weight."""
    weights: np.ndarray
    """The most probable ones, which are 0 wherever the variance is."""
    factor: np.ndarray
    """The lower Cholesky factor of the posterior precision of the other weights."""
    evidence: float

    @property
    def relevant(self) -> np.ndarray:
        return np.flatnonzero(self.variances)


def fit_sparse(basis: np.ndarray, y: np.ndarray, rounds: int, tolerance: float) -> SparseFit:
    """`basis` is (functions, windows), and the search starts with its first function.

    A round makes several changes under one Laplace approximation, since renewing it is the cost.
    """
    variances = np.zeros(len(basis))
    variances[0] = 1
    best = fit = laplace_fit(basis, y, variances, np.zeros(len(basis)))
    stalled = 0
    for _ in range(rounds):
        changes = max(1, _CHANGES_A_ROUND >> stalled)  # fewer, once the approximation misleads
        variances = _improved_variances(basis, y, fit, changes, tolerance)
        fit = laplace_fit(basis, y, variances, fit.weights)
        stalled = 0 if fit.evidence > best.evidence + tolerance else stalled + 1
        best = max(best, fit, key=lambda each: each.evidence)
        if stalled > _PATIENCE:
            break
    return best


def laplace_fit(
    basis: np.ndarray, y: np.ndarray, variances: np.ndarray, guess: np.ndarray
) -> SparseFit:
    """For (functions,) prior variances, by Newton's method from a guess at the weights."""
    relevant = np.flatnonzero(variances)
    used, precisions = basis[relevant], 1 / variances[relevant]

    def height(weights: np.ndarray) -> float:
        return log_likelihood(weights @ used, y) - precisions @ weights**2 / 2

    weights = max(guess[relevant], np.zeros(len(relevant)), key=height)
    for _ in range(_NEWTON_STEPS):
        p = expit(weights @ used)
        scaled = used * np.sqrt(p * (1 - p))
        factor = cholesky(scaled @ scaled.T + np.diag(precisions), lower=True)
        gradient = used @ (y - p) - precisions * weights
        step = cho_solve((factor, True), gradient)
        if gradient @ step < 1e-8:
            break
        start = height(weights)
        while height(weights + step) < start:
            step /= 2
        weights = weights + step
    every_weight = np.zeros(len(basis))
    every_weight[relevant] = weights
    evidence = height(weights) + np.log(precisions).sum() / 2 - np.log(factor.diagonal()).sum()
    return SparseFit(variances, every_weight, factor, float(evidence))


def _improved_variances(
    basis: np.ndarray, y: np.ndarray, fit: SparseFit, changes: int, tolerance: float
) -> np.ndarray:
    """Adding, removing and re-estimating a function are all one rank-1 update."""
    used = basis[fit.relevant]
    p = expit(fit.weights[fit.relevant] @ used)
    curvature = p * (1 - p)
    explained = solve_triangular(fit.factor, used * curvature, lower=True) @ basis.T
    sparsity = np.einsum("fn,fn,n->f", basis, basis, curvature) - (explained**2).sum(axis=0)
    quality = basis @ (y - p)
    variances = fit.variances.copy()
    updates, gains = np.zeros((changes, len(basis))), np.zeros(changes)
    couplings: dict[int, np.ndarray] = {}
    for change in range(changes):
        shifts, benefits = _best_shifts(sparsity, quality, variances)
        chosen = int(benefits.argmax())
        if benefits[chosen] < tolerance / changes:
            break
        if chosen not in couplings:
            ranked = np.argsort(-benefits, kind="stable")
            likely = ranked[~np.isin(ranked, list(couplings))][: min(_AHEAD, changes - change)]
            rows = (curvature * basis[likely]) @ basis.T - explained[:, likely].T @ explained
            couplings.update(zip(likely.tolist(), rows, strict=True))
        update = couplings[chosen] - (gains * updates[:, chosen]) @ updates
        gain = shifts[chosen] / (1 + shifts[chosen] * sparsity[chosen])
        quality = quality - gain * quality[chosen] * update
        sparsity = sparsity - gain * update**2
        variances[chosen] += shifts[chosen]
        updates[change], gains[change] = update, gain
    return variances


def _best_shifts(
    sparsity: np.ndarray, quality: np.ndarray, variances: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """The best change in each variance alone, and the log evidence that it would add."""
    with np.errstate(all="ignore"):  # rounding can leave a duplicate's sparsity at 0 or less
        shifts = np.maximum((quality**2 - sparsity) / sparsity**2, -variances)
        growth = 1 + shifts * sparsity
        benefits = (shifts * quality**2 / growth - np.log(growth)) / 2
    return shifts, np.where((sparsity > 0) & np.isfinite(benefits), benefits, 0)
