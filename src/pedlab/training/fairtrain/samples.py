"""Samples as pairs of row numbers, so that a spliced one costs nine bytes."""

from dataclasses import dataclass

import numpy as np

from pedlab.core.errors import PedlabError
from pedlab.learners.matrices import check_array, check_matrix, transposed
from pedlab.learners.model import Learner, Model
from pedlab.native.jit import kernel

_ROWS_A_BLOCK = 1024


@dataclass(frozen=True, eq=False)
class Samples:
    """Sample i has the upper body of row `upper[i]` and the lower body of row `lower[i]`."""

    upper: np.ndarray
    lower: np.ndarray
    labels: np.ndarray

    def __post_init__(self) -> None:
        shape = (np.size(self.labels),)
        check_array("upper", self.upper, np.int32, shape)
        check_array("lower", self.lower, np.int32, shape)
        check_array("labels", self.labels, np.bool_, shape)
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
class Sets:
    training: Samples
    validation: Samples


@dataclass(frozen=True, eq=False)
class Trained:
    training: Samples
    model: Model


@dataclass(frozen=True, eq=False)
class SampleSpace:
    """The matrix that samples point into."""

    X: np.ndarray
    upper: np.ndarray
    """Which features describe the upper body."""

    def __post_init__(self) -> None:
        check_matrix(self.X)
        check_array("upper", self.upper, np.bool_, self.X.shape[1:])

    def rows(self, samples: Samples) -> np.ndarray:
        """The samples' features, by Eq. 1."""
        if (np.maximum(samples.upper, samples.lower) >= len(self.X)).any():
            raise PedlabError(f"a sample points beyond the matrix's {len(self.X)} rows")
        return _join(self.X, self.upper, samples.upper, samples.lower)

    def column_major(self, samples: Samples) -> np.ndarray:
        """`rows` in the layout that models score fastest."""
        columns = np.empty((self.X.shape[1], len(samples)), np.uint8)
        for first in range(0, len(samples), _ROWS_A_BLOCK):
            block = slice(first, first + _ROWS_A_BLOCK)
            columns[:, block] = transposed(self.rows(samples[block]))
        return columns.T

    def fit(self, learner: Learner, samples: Samples, rng: np.random.Generator) -> Model:
        return learner.fit(self.rows(samples), samples.labels, rng)


@kernel
def _join(X: np.ndarray, is_upper: np.ndarray, upper: np.ndarray, lower: np.ndarray) -> np.ndarray:
    rows = np.empty((len(upper), X.shape[1]), np.uint8)
    for i in range(len(rows)):
        top, bottom = X[upper[i]], X[lower[i]]
        for feature in range(len(is_upper)):
            if_upper, if_lower = top[feature], bottom[feature]
            rows[i, feature] = if_upper if is_upper[feature] else if_lower
    return rows
