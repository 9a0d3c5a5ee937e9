"""The memory and time that a job asks of a cluster: what it took on INRIA, scaled by its size."""

from collections.abc import Callable, Iterable
from math import ceil
from pathlib import Path
from typing import Any

INRIA_MB, POOL_MB = 133, 1130
_BASE_MB, _BASE_MINUTES = 600, 5  # enough to start Python and compile the kernels
_MEMORY_MARGIN, _TIME_MARGIN = 1.25, 2

Growth = Callable[[Any, Any], tuple[float, float]]
"""From a job's wildcards and inputs to its factors on memory and on time."""


def request(peak_mb: float, seconds: float, growth: Growth) -> dict[str, Any]:
    """A rule's resources. Each further attempt asks for as much again."""
    return {
        "mem_mb": lambda wildcards, input, attempt: (
            attempt * ceil(_BASE_MB + _MEMORY_MARGIN * peak_mb * growth(wildcards, input)[0])
        ),
        "runtime": lambda wildcards, input, attempt: (
            attempt
            * ceil(_BASE_MINUTES + _TIME_MARGIN * seconds * growth(wildcards, input)[1] / 60)
        ),
        "mem_mb_per_cpu": None,  # or a site's default would override mem_mb
    }


def megabytes(paths: Iterable[Any]) -> float:
    """Of those that exist. Snakemake asks again when a job is ready to start."""
    return sum(Path(path).stat().st_size for path in paths if Path(path).is_file()) / 1e6
