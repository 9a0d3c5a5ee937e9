"""Each method's steps in order, as the workflow's rules chain them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from pedlab.core.scenes import Dataset, Scene
from pedlab.detection.detector import Detector
from pedlab.detection.review_cascade import ReviewCascade
from pedlab.recipes import fairtrain
from pedlab.recipes.best import train_review, weigh_evidence, with_stages
from pedlab.recipes.calibrated import calibrated
from pedlab.recipes.experiment import train_cascade
from pedlab.recipes.holdout import Holdout
from pedlab.recipes.introspective import train_from
from pedlab.training.sampling import sample_positives


@dataclass(frozen=True)
class Training:
    """It has a method for each `Recipe.method`, and `settings` are that recipe's, built."""

    dataset: Dataset
    settings: Mapping[str, Any]
    seed: int
    scale: float
    threads: int

    def experiment(self) -> Detector:
        return self._calibrated(self._cascade(self.dataset.train), self._cascade(self._kept))

    def best(self) -> Detector:
        stages, use = self._stages(self._kept), self.settings["use"]
        held_out = self._holdout.validation_scenes(self.dataset.train)
        holdout_model, _ = weigh_evidence(use, *stages, held_out, self.seed, self.threads)
        if not self.settings["on_all_scenes"]:
            return holdout_model
        detector = with_stages(holdout_model, *self._stages(self.dataset.train))
        return self._calibrated(detector, holdout_model)

    def fairtrain(self) -> Detector:
        """`more_people`, if the settings have it, is a data set that lends its people."""
        settings, seed, threads = self.settings, self.seed, self.threads
        features = settings["features"]
        extraction = fairtrain.extraction(
            settings["selection"], features, self._kept, seed, threads
        )
        pool = extraction.whole()
        if lender := settings["more_people"]:
            pool = pool.with_people(sample_positives(lender.train, features, threads))
        negatives, _ = fairtrain.clean_negatives(pool)
        detector = fairtrain.train_on_pool(settings, pool, negatives, seed)
        return self._calibrated(detector, detector) if settings["calibrated"] else detector

    def introspective(self) -> Detector:
        scenes, training = self.dataset.train, self.settings["training"]
        base = train_cascade(self.settings["cascade"], scenes, self.seed, self.threads)
        return train_from(training, *base, scenes, self.seed, self.threads)

    @cached_property
    def _holdout(self) -> Holdout:
        return Holdout.choose(self.dataset.train, self.seed, **self.settings["holdout"])

    @property
    def _kept(self) -> list[Scene]:
        return self._holdout.training_scenes(self.dataset.train)

    def _cascade(self, scenes: Sequence[Scene]) -> Detector:
        return train_cascade(self.settings["cascade"], scenes, self.seed, self.threads)[0]

    def _stages(self, scenes: Sequence[Scene]) -> tuple[Detector, ReviewCascade | None]:
        cascade, review = self._cascade(scenes), self.settings["review"]
        return cascade, review and train_review(review, cascade, scenes, self.seed, self.threads)

    def _calibrated(self, detector: Detector, holdout_model: Detector) -> Detector:
        return calibrated(
            detector, holdout_model, self.dataset, self._holdout, self.scale, self.threads
        )
