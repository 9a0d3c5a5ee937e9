"""What every learner and every model offers."""

from abc import ABC, abstractmethod
from typing import ClassVar, Protocol

import numpy as np

from pedlab.learners.matrices import check_matrix


class Model(ABC):
    """Scores uint8 windows. A score over 0 says pedestrian."""

    RUN: ClassVar[int]
    """The length of run that `score_runs` is fastest on."""

    @property
    @abstractmethod
    def features_used(self) -> int:
        """The shortest descriptor that it can read."""

    @property
    @abstractmethod
    def tree_count(self) -> int: ...

    @abstractmethod
    def score_at(self, buffer: np.ndarray, starts: np.ndarray, offsets: np.ndarray) -> np.ndarray:
        """Score windows in place: feature f of window i is `buffer[starts[i] + offsets[f]]`."""

    def score_runs(
        self, buffer: np.ndarray, starts: np.ndarray, offsets: np.ndarray, run: int
    ) -> np.ndarray:
        """`score_at` for the `run` consecutive windows from each start. Trees do it as vectors."""
        return self.score_at(buffer, np.add.outer(starts, np.arange(run)).ravel(), offsets)

    @abstractmethod
    def confidence(self, scores: np.ndarray) -> np.ndarray:
        """Scores as a share of the vote, 0..1. A score of 0 is 0.5."""

    def decision_function(self, X: np.ndarray) -> np.ndarray:
        """Score each row. A column-major matrix is by far the fastest."""
        check_matrix(X)
        count, width = X.shape
        if not X.flags.f_contiguous:
            return self.score_at(X.ravel(), np.arange(count) * width, np.arange(width))
        buffer, offsets = X.ravel("F"), np.arange(width) * count
        whole = count - count % self.RUN
        runs = self.score_runs(buffer, np.arange(0, whole, self.RUN), offsets, self.RUN)
        rest = self.score_runs(buffer, np.arange(whole, count, self.RUN), offsets, count - whole)
        return np.concatenate([runs, rest])


class Learner(Protocol):
    """Frozen settings that fit a `Model`."""

    def fit(self, X: np.ndarray, y: np.ndarray, rng: np.random.Generator) -> Model:
        """From (n, features) uint8 windows, and (n,) labels that are true for a person."""
