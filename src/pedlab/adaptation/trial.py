"""Trying steps one after another, and keeping those that help on held-out frames."""

from dataclasses import dataclass, field

import numpy as np

from pedlab.adaptation.outcome import Step
from pedlab.evaluation.bootstrap import Estimate, estimate
from pedlab.evaluation.matching import Matches
from pedlab.evaluation.miss_rate import weighted_lamr

_HARDLY_ANYBODY = 0.02
_SLIGHT = 0.015  # a rise in the LAMR


@dataclass
class Trial:
    """`matches` are those of the best detector so far."""

    matches: Matches
    steps: list[Step] = field(default_factory=list)

    def __post_init__(self) -> None:
        self.first = self.lamr = lamr_of(self.matches)

    def keeps(self, name: str, matches: Matches, for_speed: bool = False) -> bool:
        """Whether the LAMR falls or, for a step that saves time, hardly rises.

        That is so if hardly anybody is lost, and the rise is slight or may be chance. Even then,
        the LAMR may not end over the first.
        """
        lamr = lamr_of(matches)
        rise = lamr - self.lamr
        kept = rise.value < 0
        if for_speed and lamr.value <= self.first.value:
            lost = _found(self.matches) - _found(matches)
            kept |= lost <= _HARDLY_ANYBODY and (rise.value <= _SLIGHT or rise.interval[0] <= 0)
        self.steps.append(Step(name, lamr, rise, kept))
        if kept:
            self.matches, self.lamr = matches, lamr
        return kept


def lamr_of(matches: Matches) -> Estimate:
    """Matches on the same scenes share their resamples."""
    return estimate(weighted_lamr, matches)


def _found(matches: Matches) -> float:
    """The share of people who are found before there is a false positive for each frame."""
    early = np.cumsum(~matches.hit) <= len(matches.people)
    return float(matches.hit[early].sum() / matches.people.sum())
