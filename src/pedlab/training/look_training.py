"""How one look of a review is trained."""

import math
from dataclasses import dataclass, replace
from typing import Annotated

import numpy as np

from pedlab.core.errors import PedlabError
from pedlab.features.pooled import PooledChannels
from pedlab.learners.boosted_trees import BoostedTrees
from pedlab.learners.matrices import training_columns
from pedlab.parts import Count, NonEmpty, Part, Positive, Share
from pedlab.training.mining import BoostingLearner
from pedlab.training.sampling import Windows


@dataclass(frozen=True)
class LookTraining(Part):
    """Lengths are in heights of a person."""

    channels: PooledChannels
    learner: BoostingLearner
    jitter: Positive
    """Of the boxes that its trees take for people."""
    astray: Positive
    """How far off the boxes are that its regression learns to put right."""
    new_negatives: Count
    kept_negatives: Count
    bands: Annotated[tuple[tuple[Share, Share], ...], NonEmpty()] = ((0, 1),)
    """From how far down the patch to how far, 0..1. Each band gets trees of its own, so that
    somebody who is half hidden keeps the other half's score."""

    def fit(self, windows: Windows, share: float, rng: np.random.Generator) -> BoostedTrees:
        """The mean of the bands' scores, as one ensemble with that share of the trees."""
        X, y = windows.labelled()
        X = training_columns(X, y).T  # bands of columns are quick to take
        trees = math.ceil(share * self.learner.trees / len(self.bands))
        depths, fitted = self.channels.depths, []
        for top, bottom in self.bands:
            (seen,) = np.nonzero((top <= depths) & (depths <= bottom))
            if not len(seen):
                raise PedlabError(f"the band from {top} to {bottom} holds no feature")
            as_many = min(self.learner.feature_share * len(depths) / len(seen), 1)
            learner = replace(self.learner, trees=trees, feature_share=as_many)
            band = learner.fit(X.T[seen].T, y, rng)
            features = seen[band.features].astype(np.int32)
            fitted.append((features, band.thresholds, band.leaves / len(self.bands)))
        return BoostedTrees(*map(np.vstack, zip(*fitted, strict=True)))
