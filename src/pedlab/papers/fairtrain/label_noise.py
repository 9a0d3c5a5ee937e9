"""What makes a good sample? A weighting that learns must at least find the mislabelled ones."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from sklearn.metrics import roc_auc_score

from pedlab.parts import PositiveShare
from pedlab.training.fairtrain.em import Em, EmRun
from pedlab.training.fairtrain.samples import Samples, SampleSpace


@dataclass(eq=False, kw_only=True)
class NoisyRun(EmRun):
    flipped: np.ndarray
    """Which samples of the initial training set had the wrong label."""

    @property
    def flipped_auc(self) -> float:
        """The chance that a flipped sample ends lighter than a sound one."""
        return float(roc_auc_score(self.flipped, -self.weights[: len(self.flipped)]))

    @property
    def facts(self) -> dict[str, float]:
        kept = self.pool[: len(self.flipped)][self.flipped].is_among(self.best_training)
        return super().facts | {
            "EM: AUC of the flipped labels": self.flipped_auc,
            "EM: share of the flipped samples kept": float(kept.mean()),
        }


@dataclass(frozen=True)
class NoisyEm(Em):
    """EM on a training set with some labels flipped. The validation set keeps its own."""

    flipped_share: PositiveShare = 0.1

    def run(
        self,
        space: SampleSpace,
        training: Samples,
        validation: Samples,
        rng: np.random.Generator,
        *saving: Any,
        **named_saving: Any,
    ) -> NoisyRun:
        (noise,) = rng.spawn(1)  # so that EM itself draws as it does without noise
        flipped = noise.permutation(len(training)) < self.flipped_share * len(training)
        noisy = replace(training, labels=training.labels ^ flipped)
        run = super().run(space, noisy, validation, rng, *saving, **named_saving)
        return NoisyRun(**vars(run), flipped=flipped)
