"""95% intervals, by resampling groups of images.

A metric is a function of matches and of weights (samples, scenes), which say how often each
sample holds each scene. It gives one value a sample, or NaN where it is undefined. The images of
a group reach it pooled into one scene.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from pedlab.core.groups import FEWEST_GROUPS
from pedlab.evaluation.matching import Matches
from pedlab.parts import Part

Metric = Callable[[Matches, np.ndarray], np.ndarray]

RESAMPLES = 1000

_MOST_UNITS = 2000  # more would cost time and memory, and change no interval


@dataclass(frozen=True, eq=False)
class Estimate(Part):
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
        """The middle 95% of the resamples."""
        defined = self.resampled[~np.isnan(self.resampled)]
        low, high = np.percentile(defined, [2.5, 97.5]) if defined.size else (np.nan, np.nan)
        return float(low), float(high)

    def __sub__(self, other: "Estimate") -> "Estimate":
        return Estimate(self.value - other.value, self.resampled - other.resampled)


@dataclass(frozen=True, eq=False)
class Resamples:
    """Draws of independent units, which are images, groups of them, or random pools of either."""

    unit: np.ndarray
    """(images,) the unit that each belongs to."""
    weights: np.ndarray
    """(1 + resamples, units) how often each sample holds each. Row 0 is the data as it is."""

    @classmethod
    def of(cls, matches: Matches, seed: int = 0, count: int = RESAMPLES) -> "Resamples":
        """They depend only on the scenes' groups and the seed, so detectors share them."""
        unit = independent_units(matches)
        units = int(unit.max()) + 1
        if units > _MOST_UNITS:
            unit = np.random.default_rng(seed).permutation(units)[unit] % _MOST_UNITS
            units = _MOST_UNITS
        # Percentiles of few groups are too close together. Three draws fewer part them by as much
        # as Student's t would.
        fewer = 3 if matches.group is not None and units >= FEWEST_GROUPS else 0
        return cls(unit, sample_weights(units, seed, count, units - fewer))

    def pool(self, matches: Matches) -> Matches:
        """With one scene for each unit, as a metric takes them."""
        return matches if self.weights.shape[1] == len(self.unit) else matches.pool(self.unit)

    def totals(self, per_image: np.ndarray) -> np.ndarray:
        """(samples, columns) sums of (images, columns) values."""
        per_unit = np.zeros((self.weights.shape[1], per_image.shape[1]))
        np.add.at(per_unit, self.unit, per_image)
        return weighted_sums(self.weights, per_unit)


def estimate(metric: Metric, matches: Matches, seed: int = 0) -> Estimate:
    """A metric, such as `weighted_lamr`, with its interval."""
    resamples = Resamples.of(matches, seed)
    return Estimate.of(metric(resamples.pool(matches), resamples.weights))


def mean(estimates: Iterable[Estimate]) -> Estimate:
    """Average, say, several training seeds. The interval still covers only the choice of images."""
    return Estimate.of(np.mean([each.values for each in estimates], axis=0))


def independent_units(matches: Matches) -> np.ndarray:
    """Each image's group, numbered from 0. Too few groups are each cut into equal runs."""
    if matches.group is None:
        return np.arange(len(matches.people))
    sizes = np.bincount(matches.group)
    runs = -(-FEWEST_GROUPS // len(sizes))
    place = np.empty_like(matches.group)
    place[np.argsort(matches.group, kind="stable")] = np.arange(len(place))
    place -= (np.cumsum(sizes) - sizes)[matches.group]
    run = matches.group * runs + place * runs // sizes[matches.group]
    unit = np.unique(run, return_inverse=True)[1]
    return unit if unit.max() + 1 < len(unit) else np.arange(len(unit))


def sample_weights(
    units: int, seed: int, count: int = RESAMPLES, draws: int | None = None
) -> np.ndarray:
    """(1 + count, units). Row 0 holds each once; the others draw with replacement.

    Fewer `draws` than units weigh more each, so that totals keep their size.
    """
    random, draws = np.random.default_rng(seed), draws or units
    each = round(1024 * units / draws) / 1024  # sums of these are exact in any order
    weights = np.ones((1 + count, units))
    for row in weights[1:]:
        row[:] = each * np.bincount(random.integers(units, size=draws), minlength=units)
    return weights


def weighted_sums(weights: np.ndarray, per_scene: np.ndarray) -> np.ndarray:
    """(samples, columns) from (scenes, columns) values, or the same flattened."""
    # Not `@`: BLAS may round differently on another number of threads.
    return np.einsum("si,ib->sb", weights, per_scene.reshape(weights.shape[1], -1))


def total(matches: Matches, weights: np.ndarray, values: np.ndarray | None = None) -> np.ndarray:
    """Each sample's sum of a value of the detections, or their number."""
    return weighted_sums(weights, np.bincount(matches.image, values, len(matches.people)))[:, 0]


def running_counts(
    weights: np.ndarray, image: np.ndarray, chosen: np.ndarray, ends: np.ndarray
) -> np.ndarray:
    """(samples, ends): how many of the `chosen` detections, a mask, come before each end."""
    counts = [
        np.bincount(image[start:end], chosen[start:end], weights.shape[1])
        for start, end in pairwise([0, *ends.tolist()])
    ]
    return weights @ np.cumsum(counts, axis=0, dtype=float).T


def ratio(numerator: np.ndarray, denominator: np.ndarray) -> np.ndarray:
    """NaN for a sample that holds nothing to divide by."""
    return numerator / np.where(denominator > 0, denominator, np.nan)
