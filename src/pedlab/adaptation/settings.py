"""What adapting to a camera may try, and how."""

from dataclasses import dataclass, field
from typing import Annotated, Literal, get_args

from pedlab.features.pooled import PooledChannels
from pedlab.learners.logitboost import LogitBoost
from pedlab.parts import Count, Natural, NonEmpty, Part, Positive, PositiveShare
from pedlab.training.mining import BoostingLearner

StepName = Literal[
    "smaller people", "box style", "box fit", "looks", "heights by row", "quicker search"
]


@dataclass(frozen=True)
class Adapting(Part):
    """The workflow's target `camera_trials` compares these defaults with others."""

    steps: tuple[StepName, ...] = get_args(StepName)
    """Those to try. Their order is fixed."""
    channels: PooledChannels = field(default_factory=lambda: PooledChannels(64, 32, 50))
    extras: Natural = 6000
    """Examples besides the detections, in all."""
    ridge: Positive = 2.0
    """The penalty of the boxes' regression."""
    reach: PositiveShare = 0.6
    """How much of its move a box makes. The same few people recur, so it is too sure of itself."""
    learner: BoostingLearner = field(
        default_factory=lambda: LogitBoost(256, feature_share=1 / 32, bins=64, shrinkage=0.1)
    )
    weight: Positive = 1.0
    """How far the trees' scores spread, over how far the detector's own do."""
    scale_step: Count = 2
    """The quicker search scans one scale in so many."""
    reviewed: Annotated[tuple[Count, ...], NonEmpty()] = (64, 24)
    """It gives each look of the review to so many boxes a frame, or more if they score well."""
