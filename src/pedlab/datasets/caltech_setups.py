"""The Caltech benchmark's 18 set-ups (Dollár et al. 2012): who is scored, and how strictly."""

from dataclasses import dataclass, replace
from math import inf

import numpy as np

from pedlab.core.boxes import ASPECT
from pedlab.core.errors import PedlabError


@dataclass(frozen=True)
class Setup:
    heights: tuple[float, float] = (50, inf)
    visibility: tuple[float, float] = (inf, inf)
    """The visible share of the box, which is infinite for a person whom nothing hides."""
    typical_shape: bool | None = None
    overlap: float = 0.5
    expansion: float = 1.25
    """Detections count up to this factor outside `heights`."""

    @property
    def scored_heights(self) -> tuple[float, float]:
        return self.heights[0] / self.expansion, self.heights[1] * self.expansion

    def admits(self, boxes: np.ndarray, visible: np.ndarray) -> np.ndarray:
        width, height = boxes[:, 2:].T
        with np.errstate(divide="ignore", invalid="ignore"):
            seen = np.where(
                visible.any(axis=1), visible[:, 2:].prod(axis=1) / (width * height), inf
            )
            oddness = np.abs(width / height - ASPECT)
        shaped = {None: True, True: oddness < 0.1, False: oddness > 0.1}[self.typical_shape]
        tall = (self.heights[0] <= height) & (height < self.heights[1])
        return tall & (self.visibility[0] <= seen) & (seen <= self.visibility[1]) & shaped


_REASONABLE = Setup(visibility=(0.65, inf))

SETUPS = {
    "Reasonable": _REASONABLE,
    "All": Setup(heights=(20, inf), visibility=(0.2, inf)),
    "Scale=large": Setup(heights=(100, inf)),
    "Scale=near": Setup(heights=(80, inf)),
    "Scale=medium": Setup(heights=(30, 80)),
    "Scale=far": Setup(heights=(20, 30)),
    "Occ=none": Setup(),
    "Occ=partial": Setup(visibility=(0.65, 1)),
    "Occ=heavy": Setup(visibility=(0.2, 0.65)),
    "Ar=all": Setup(),
    "Ar=typical": Setup(typical_shape=True),
    "Ar=atypical": Setup(typical_shape=False),
    **{f"Overlap={n}": replace(_REASONABLE, overlap=n / 100) for n in (25, 50, 75)},
    **{f"Expand={n}": replace(_REASONABLE, expansion=n / 100) for n in (100, 125, 150)},
}


def setup_name(spelling: str) -> str:
    for name in SETUPS:
        if name.lower() == spelling.lower():
            return name
    raise PedlabError(f"unknown set-up {spelling!r}; Caltech has {', '.join(SETUPS)}")
