"""Samples as pairs of row numbers, so that a spliced one costs nine bytes."""

from dataclasses import dataclass
from typing import Annotated

import numpy as np

from pedlab.core.errors import PedlabError
from pedlab.learners.matrices import BAND, transpose_into
from pedlab.learners.model import Learner, Model
from pedlab.native.byte_lanes import CACHE_LINE
from pedlab.native.jit import kernel
from pedlab.parts import Part, Range, Shaped

SetSize = Annotated[int, Range(at_least=2)]


@dataclass(frozen=True, eq=False)
class Samples(Part):
    """Sample i has the upper body of row `upper[i]` and the lower body of row `lower[i]`."""

    upper: Annotated[np.ndarray, Shaped(np.int32, ("samples",))]
    lower: Annotated[np.ndarray, Shaped(np.int32, ("samples",))]
    labels: Annotated[np.ndarray, Shaped(np.bool_, ("samples",))]

    def check(self) -> None:
        if (self.upper < 0).any() or (self.lower < 0).any():
            raise PedlabError("a sample's rows must not be negative")

    @classmethod
    def originals(cls, rows: np.ndarray, labels: np.ndarray) -> "Samples":
        return cls(rows.astype(np.int32), rows.astype(np.int32), labels)

    def __len__(self) -> int:
        return len(self.labels)

    def __getitem__(self, which: np.ndarray | slice) -> "Samples":
        return Samples(self.upper[which], self.lower[which], self.labels[which])

    def __add__(self, other: "Samples") -> "Samples":
        return Samples(
            np.concatenate([self.upper, other.upper]),
            np.concatenate([self.lower, other.lower]),
            np.concatenate([self.labels, other.labels]),
        )

    @property
    def positives(self) -> "Samples":
        return self[self.labels]

    @property
    def negatives(self) -> "Samples":
        return self[~self.labels]

    @property
    def keys(self) -> np.ndarray:
        """Equal exactly for duplicates."""
        return self.upper.astype(np.int64) << 32 | self.lower

    def is_among(self, others: "Samples") -> np.ndarray:
        keys, known = self.keys, np.sort(others.keys)  # many times faster than np.isin's hashing
        return known.searchsorted(keys, "left") < known.searchsorted(keys, "right")

    def at_most(self, count: int, rng: np.random.Generator) -> "Samples":
        """A uniform subset, in the same order."""
        return self[np.sort(rng.permutation(len(self))[:count])]


@dataclass(frozen=True, eq=False)
class Sets(Part):
    training: Samples
    validation: Samples


@dataclass(frozen=True, eq=False)
class Trained(Part):
    training: Samples
    model: Model


@dataclass(frozen=True, eq=False)
class SampleSpace:
    """The matrix that samples point into. The tree learners need bytes; any numbers splice."""

    X: np.ndarray
    upper: np.ndarray
    """Which features describe the upper body."""

    def __post_init__(self) -> None:
        if self.X.ndim != 2 or self.upper.dtype != bool or self.upper.shape != self.X.shape[1:]:
            raise PedlabError("a space needs a matrix, and a boolean for each of its columns")

    def rows(self, samples: Samples) -> np.ndarray:
        """The samples' features, by Eq. 1."""
        self._check(samples)
        return _join(self.X, self.upper, samples.upper, samples.lower)

    def column_major(self, samples: Samples) -> np.ndarray:
        """`rows` in the layout that learners and models read fastest."""
        if self.X.dtype != np.uint8:
            return np.asfortranarray(self.rows(samples))
        self._check(samples)
        width, count = self.X.shape[1], len(samples)
        memory = np.empty(width * count + CACHE_LINE, np.uint8)  # NumPy's has huge pages
        columns = memory[-memory.ctypes.data % CACHE_LINE :][: width * count].reshape(width, count)
        for first in range(0, len(samples), BAND):
            band = slice(first, first + BAND)
            rows = _join(self.X, self.upper, samples.upper[band], samples.lower[band])
            transpose_into(rows, columns, first)
        return columns.T

    def fit(self, learner: Learner, samples: Samples, rng: np.random.Generator) -> Model:
        return learner.fit(self.column_major(samples), samples.labels, rng)

    def _check(self, samples: Samples) -> None:
        if (np.maximum(samples.upper, samples.lower) >= len(self.X)).any():
            raise PedlabError(f"a sample points beyond the matrix's {len(self.X)} rows")


@kernel
def _join(X: np.ndarray, is_upper: np.ndarray, upper: np.ndarray, lower: np.ndarray) -> np.ndarray:
    rows = np.empty((len(upper), X.shape[1]), X.dtype)
    for i in range(len(rows)):
        top, bottom = X[upper[i]], X[lower[i]]
        for feature in range(len(is_upper)):
            if_upper, if_lower = top[feature], bottom[feature]
            rows[i, feature] = if_upper if is_upper[feature] else if_lower
    return rows
