"""Trying steps one after another, and keeping those that help on held-out frames."""

from dataclasses import dataclass, field

from pedlab.adaptation.outcome import Step
from pedlab.evaluation.bootstrap import Estimate, estimate
from pedlab.evaluation.matching import Matches
from pedlab.evaluation.miss_rate import weighted_lamr


@dataclass
class Trial:
    """`matches` are those of the best detector so far."""

    matches: Matches
    steps: list[Step] = field(default_factory=list)

    def __post_init__(self) -> None:
        self.first = self.lamr = lamr_of(self.matches)

    def keeps(self, name: str, matches: Matches, allowance: float = 0) -> bool:
        """Whether the LAMR falls. A step that saves time may raise it, but not over the first."""
        lamr = lamr_of(matches)
        kept = lamr.value < self.lamr.value + allowance and lamr.value <= self.first.value
        self.steps.append(Step(name, lamr, lamr - self.lamr, kept))
        if kept:
            self.matches, self.lamr = matches, lamr
        return kept


def lamr_of(matches: Matches) -> Estimate:
    """Matches on the same scenes share their resamples."""
    return estimate(weighted_lamr, matches)
