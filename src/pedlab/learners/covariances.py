"""A Gaussian process's covariance functions. Each takes what `latent.Products` gives."""

from dataclasses import dataclass

import numpy as np

from pedlab.learners.latent import (
    Hyperplane,
    Products,
    RbfExpansion,
    Standardiser,
    squared_distances,
)
from pedlab.native.devices import CPU, Array, Device
from pedlab.parts import Part, Positive


@dataclass(frozen=True)
class SquaredExponential(Part):
    """variance * exp(-|x - z|^2 / (2 length^2))"""

    variance: Positive = 100.0
    length: Positive = 1.0

    def __call__(
        self, products: Array, rows: Array, columns: Array, *, device: Device = CPU
    ) -> Array:
        exponents = squared_distances(products, rows, columns)
        exponents *= -0.5 / self.length**2
        exponents += float(np.log(self.variance))
        return device.xp.exp(exponents)

    def own(self, squares: np.ndarray) -> np.ndarray:
        """Each window's covariance with itself."""
        return np.full(len(squares), self.variance)

    def gradients(
        self, matrix: np.ndarray, products: np.ndarray, rows: np.ndarray, columns: np.ndarray
    ) -> list[np.ndarray]:
        """Of the covariance matrix, by the logarithm of each field."""
        by_length = squared_distances(products, rows, columns)
        by_length *= matrix
        by_length /= self.length**2
        return [matrix, by_length]

    def weighted_sum(
        self, scaling: Standardiser, X: np.ndarray, weights: np.ndarray
    ) -> RbfExpansion:
        """The sum of the covariances with (n, features) uint8 windows, by (n,) weights."""
        return RbfExpansion(scaling, X, self.variance * weights, self.length)


@dataclass(frozen=True)
class Linear(Part):
    """offset + variance * x.z"""

    variance: Positive = 100.0
    offset: Positive = 1.0

    def __call__(
        self, products: Array, rows: Array, columns: Array, *, device: Device = CPU
    ) -> Array:
        return self.offset + self.variance * products

    def own(self, squares: np.ndarray) -> np.ndarray:
        return self.offset + self.variance * squares

    def gradients(
        self, matrix: np.ndarray, products: np.ndarray, rows: np.ndarray, columns: np.ndarray
    ) -> list[np.ndarray]:
        return [self.variance * products, np.full_like(matrix, self.offset)]

    def weighted_sum(self, scaling: Standardiser, X: np.ndarray, weights: np.ndarray) -> Hyperplane:
        direction = self.variance * Products(scaling, X).combination(weights)
        return scaling.hyperplane(direction, self.offset * weights.sum())


Covariance = SquaredExponential | Linear
