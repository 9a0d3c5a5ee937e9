"""A model's detections, matched to the people of some scenes. Every table starts from these."""

from dataclasses import dataclass

from pedlab.evaluation.bootstrap import Estimate, estimate
from pedlab.evaluation.matching import Matches
from pedlab.evaluation.miss_rate import weighted_lamr


@dataclass(frozen=True, eq=False)
class Scored:
    matches: Matches
    caveat: str
    """What must be said of the data."""

    @property
    def estimate(self) -> Estimate:
        """The log-average miss rate, 0..1."""
        return estimate(weighted_lamr, self.matches)
