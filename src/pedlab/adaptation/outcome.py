"""What training for a camera gives: a detector, and the evidence for it."""

from dataclasses import dataclass

from pedlab.detection.detector import Detector
from pedlab.evaluation.bootstrap import Estimate


@dataclass(frozen=True)
class Step:
    """One thing that was tried, on top of those that had been kept."""

    name: str
    lamr: Estimate
    """On held-out frames, 0..1."""
    change: Estimate
    """Paired with the LAMR without it."""
    kept: bool


@dataclass(frozen=True)
class Outcome:
    """`before` and `after` are LAMRs on held-out frames. Their difference is paired."""

    detector: Detector
    before: Estimate
    after: Estimate
    steps: tuple[Step, ...]
    frames: int
    people: int
    notes: tuple[str, ...]
    """What a reader of these figures must know."""
