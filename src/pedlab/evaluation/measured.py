from dataclasses import dataclass

from pedlab.evaluation.bootstrap import Estimate


@dataclass(frozen=True)
class Measured:
    """A stored estimate, with what must be said of the data behind it."""

    estimate: Estimate
    caveat: str
