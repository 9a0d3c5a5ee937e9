"""Results over several training seeds."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache

import numpy as np

from pedlab.evaluation.bootstrap import Estimate, mean


@dataclass(frozen=True, eq=False)
class Repeated(Estimate):
    """A mean over seeds, with each seed's own value."""

    by_seed: np.ndarray


def over_seeds(estimates: Iterable[Estimate]) -> Repeated:
    """Its interval covers the choice of images alone."""
    estimates = list(estimates)
    average = mean(estimates)
    return Repeated(average.value, average.resampled, np.array([each.value for each in estimates]))


def across_seeds(values: np.ndarray) -> Repeated:
    """The mean of (seeds, 1 + resamples) values. Its interval covers both images and seeds.

    Each resample of the images is moved by a quantile of Student's t for the seeds' mean.
    """
    mean, by_seed = values.mean(axis=0, dtype=float), values[:, 0].astype(float)
    if len(by_seed) > 1:
        mean[1:] += by_seed.std(ddof=1) * _errors_of_a_mean(len(by_seed), len(mean) - 1)
    return Repeated(float(mean[0]), mean[1:], by_seed)


@cache
def _errors_of_a_mean(seeds: int, count: int) -> np.ndarray:
    """In standard deviations: evenly spaced quantiles, shuffled."""
    from scipy import stats  # slow to import, and most tables do without it

    levels = (np.random.default_rng(0).permutation(count) + 0.5) / count
    return stats.t.ppf(levels, seeds - 1) / np.sqrt(seeds)
