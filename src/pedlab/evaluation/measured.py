"""A figure that one job of the workflow measures, and another tabulates."""

from dataclasses import dataclass

from pedlab.evaluation.bootstrap import Estimate
from pedlab.parts import Part


@dataclass(frozen=True)
class Measured(Part):
    """A stored estimate, with what must be said of the data behind it."""

    estimate: Estimate
    caveat: str
