"""95% intervals, by resampling images.

A metric is a function of matches and of weights (samples, images), which say how often each
sample holds each image. It gives one value a sample, or NaN where it is undefined.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

import numpy as np

from pedlab.evaluation.matching import Matches

Metric = Callable[[Matches, np.ndarray], np.ndarray]

RESAMPLES = 1000


@dataclass(frozen=True, eq=False)
class Estimate:
    """A metric on the images as they are, and on each resample of them.

    Estimates from the same scenes and seed share their resamples, so `a - b` is paired.
    """

    value: float
    resampled: np.ndarray

    @classmethod
    def of(cls, values: np.ndarray) -> "Estimate":
        """From a value for each row of `sample_weights`."""
        return cls(float(values[0]), values[1:])

    @property
    def values(self) -> np.ndarray:
        return np.append(self.value, self.resampled)

    @property
    def interval(self) -> tuple[float, float]:
        defined = self.resampled[~np.isnan(self.resampled)]
        low, high = np.percentile(defined, [2.5, 97.5]) if defined.size else (np.nan, np.nan)
        return float(low), float(high)

    def __sub__(self, other: "Estimate") -> "Estimate":
        return Estimate(self.value - other.value, self.resampled - other.resampled)


def estimate(metric: Metric, matches: Matches, seed: int = 0) -> Estimate:
    return Estimate.of(metric(matches, sample_weights(len(matches.people), seed)))


def mean(estimates: Iterable[Estimate]) -> Estimate:
    """Average, say, several training seeds. The interval still covers only the choice of images."""
    return Estimate.of(np.mean([each.values for each in estimates], axis=0))


def sample_weights(images: int, seed: int) -> np.ndarray:
    """Row 0 holds every image once; each further row draws as many with replacement."""
    random = np.random.default_rng(seed)
    weights = np.ones((1 + RESAMPLES, images))
    for row in weights[1:]:
        row[:] = np.bincount(random.integers(images, size=images), minlength=images)
    return weights


def ratio(numerator: np.ndarray, denominator: np.ndarray) -> np.ndarray:
    """NaN for a sample that holds nothing to divide by."""
    return numerator / np.where(denominator > 0, denominator, np.nan)
