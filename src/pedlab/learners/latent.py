"""Functions of a window that can be scanned exactly, and how their values become probabilities."""

from dataclasses import dataclass
from functools import cached_property
from typing import Annotated

import numpy as np
from scipy.special import expit, ndtr

from pedlab.core.errors import PedlabError
from pedlab.learners.matrices import check_labels, check_matrix
from pedlab.native.devices import CPU, Array, Device
from pedlab.parts import Finite, NonEmpty, Part, Positive, Shaped

_NODES = np.arange(-20, 20.25, 0.5)


@dataclass(frozen=True, eq=False)
class Standardiser(Part):
    """Gives every feature mean 0 and the same variance, and a window a mean squared length of 1."""

    mean: Annotated[np.ndarray, Shaped(np.float32, ("features",)), NonEmpty()]
    scale: Annotated[np.ndarray, Shaped(np.float32, ("features",))]

    def check(self) -> None:
        if self.scale.min() <= 0:
            raise PedlabError("scale must be positive")

    @classmethod
    def fit(cls, X: np.ndarray, y: np.ndarray) -> "Standardiser":
        """This also checks the training set."""
        check_matrix(X)
        check_labels(y, len(X))
        spread = np.maximum(X.std(axis=0), 1)  # less than one grey level is rounding
        return cls(X.mean(axis=0).astype("f"), (1 / spread / np.sqrt(X.shape[1])).astype("f"))

    def __call__(self, X: np.ndarray) -> np.ndarray:
        self.check_width(X)
        return (X - self.mean) * self.scale

    def check_width(self, X: np.ndarray) -> None:
        _check_width(X, len(self.mean))

    def hyperplane(self, direction: np.ndarray, bias: float) -> "Hyperplane":
        """The function of bytes that equals `self(X) @ direction + bias`."""
        weights = direction.astype(float) * self.scale
        return Hyperplane(weights, float(bias - weights @ self.mean))


@dataclass(frozen=True, eq=False)
class Hyperplane(Part):
    """weights @ x + bias, on a window's bytes."""

    weights: Annotated[np.ndarray, Shaped(np.float64, ("features",)), NonEmpty()]
    bias: Finite

    @property
    def width(self) -> int:
        return len(self.weights)

    def __call__(self, X: np.ndarray) -> np.ndarray:
        _check_width(X, self.width)
        return np.einsum("nf,f->n", X, self.weights) + self.bias


@dataclass(frozen=True, eq=False)
class RbfExpansion(Part):
    """bias + sum of weight * exp(-|x - centre|^2 / (2 length^2)), on standardised windows."""

    standardiser: Standardiser
    centres: Annotated[np.ndarray, Shaped(np.uint8, ("terms", "features"))]
    weights: Annotated[np.ndarray, Shaped(np.float64, ("terms",))]
    length: Positive
    bias: Finite = 0.0

    def check(self) -> None:
        self.standardiser.check_width(self.centres)

    @property
    def width(self) -> int:
        return len(self.standardiser.mean)

    @cached_property
    def _products(self) -> "Products":
        return Products(self.standardiser, self.centres)

    def basis(self, X: np.ndarray) -> np.ndarray:
        """(windows, terms), before weighting."""
        return np.exp(squared_distances(*self._products(X)) / (-2 * self.length**2))

    def __call__(self, X: np.ndarray) -> np.ndarray:
        return np.concatenate([self.basis(part) @ self.weights for part in batches(X)]) + self.bias


class Products:
    """Inner products with a fixed set of windows, all standardised."""

    def __init__(
        self, standardiser: Standardiser, windows: np.ndarray, device: Device = CPU
    ) -> None:
        self._standardiser, self._xp = standardiser, device.xp
        self._fixed, self._squares = self._points(windows)

    def __call__(self, X: np.ndarray) -> tuple[Array, Array, Array]:
        """The (windows, fixed) products, then the squared lengths along each of those axes."""
        points, squares = self._points(X)
        return self._xp.astype(points @ self._fixed.T, self._xp.float64), squares, self._squares

    def _points(self, X: np.ndarray) -> tuple[Array, Array]:
        points = self._standardiser(X)
        squares = np.einsum("nf,nf->n", points, points, dtype=float)
        return self._xp.asarray(points), self._xp.asarray(squares)

    def among_themselves(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """What a call gives for the fixed windows themselves."""
        products = (self._fixed @ self._fixed.T).astype(float)
        np.fill_diagonal(products, self._squares)
        return products, self._squares, self._squares

    def combination(self, weights: np.ndarray) -> np.ndarray:
        """(features,): the sum of the fixed windows, by their weights."""
        return np.einsum("n,nf->f", weights, self._fixed)


def squared_distances(products: Array, rows: Array, columns: Array) -> Array:
    """(windows, fixed), from what `Products` gives."""
    distances = -2 * products
    distances += rows[:, None]
    distances += columns
    return distances


def batches(X: np.ndarray) -> list[np.ndarray]:
    """At least one, and each small enough to keep memory flat."""
    return np.array_split(X, 1 + len(X) // 1024)


def expected_sigmoid(mean: np.ndarray, variance: np.ndarray) -> np.ndarray:
    """The logistic link averaged over a normal latent value, by the trapezium rule.

    The sum runs over whichever of the two distributions is narrower, so its terms are smooth.
    """
    centre, spread = mean[:, None], np.sqrt(np.maximum(variance, 0))[:, None]
    normal, logistic = np.exp(-(_NODES**2) / 2), expit(_NODES) * expit(-_NODES)
    narrow = np.average(expit(centre + spread * _NODES), axis=1, weights=normal)
    wide = np.average(ndtr((centre - _NODES) / np.maximum(spread, 1)), axis=1, weights=logistic)
    return np.clip(np.where(spread[:, 0] < 1, narrow, wide), 0, 1)


def both_classes(positive: np.ndarray) -> np.ndarray:
    """(n, 2) probabilities of background and pedestrian."""
    return np.column_stack([1 - positive, positive])


def _check_width(X: np.ndarray, width: int) -> None:
    check_matrix(X)
    if X.shape[1] != width:
        raise PedlabError(f"the model reads {width} features; these windows have {X.shape[1]}")
