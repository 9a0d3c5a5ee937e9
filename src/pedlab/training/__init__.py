"""Choosing the windows that a classifier learns from."""

from typing import TYPE_CHECKING

from pedlab.core.exports import lazy_exports

if TYPE_CHECKING:
    from pedlab.training.budgeted_mining import BudgetedMining
    from pedlab.training.collages import Collages
    from pedlab.training.holdout import choose_background, choose_holdout
    from pedlab.training.look_training import LookTraining
    from pedlab.training.mining import Mining
    from pedlab.training.reviewing import Reviewing
    from pedlab.training.sampling import Windows, random_boxes, sample_negatives, sample_positives
    from pedlab.training.validation import tune

__all__ = [
    "BudgetedMining",
    "Collages",
    "LookTraining",
    "Mining",
    "Reviewing",
    "Windows",
    "choose_background",
    "choose_holdout",
    "random_boxes",
    "sample_negatives",
    "sample_positives",
    "tune",
]
__getattr__, __dir__ = lazy_exports(__name__)
