"""Which heights occur where, for a camera that looks at flat ground."""

import math
from dataclasses import dataclass

import numpy as np

from pedlab.parts import Moderate, NonNegative, Part, Positive


@dataclass(frozen=True)
class Perspective(Part):
    """The usual height of people, in pixels, is `intercept + slope * the row of their feet`.

    >>> perspective = Perspective(20, 0.2, shortest=0.8, tallest=1.25, nearest=500)
    >>> perspective.rows(100)
    (200.0, inf)
    >>> perspective.rows(50)
    (50.0, 212.5)
    """

    intercept: Moderate
    slope: Positive
    shortest: Positive
    tallest: Positive
    """These two bound a person's height over the usual one."""
    nearest: NonNegative
    """The lowest row that anybody stood on. Of those below it, only the least height is known."""
    max_height: Positive | None = None
    """Nobody is taller than this anywhere."""

    def usual(self, boxes: np.ndarray) -> np.ndarray:
        """(n,) heights of people who stand where the (n, 4) boxes do."""
        return self.intercept + self.slope * (boxes[:, 1] + boxes[:, 3])

    def rows(self, height: float) -> tuple[float, float]:
        """The top and the bottom of the rows that hold people so tall."""
        if self.max_height and height > self.max_height:
            return 0, 0
        farthest, nearest = (
            (height / ratio - self.intercept) / self.slope
            for ratio in (self.tallest, self.shortest)
        )
        return min(farthest, self.nearest) - height, nearest if nearest < self.nearest else math.inf
