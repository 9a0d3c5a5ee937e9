"""Learning which training samples to use, by expectation-maximisation (section 4.4)."""

import hashlib
import json
import logging
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal

import numpy as np

from pedlab.learners.binned import BinnedWindows
from pedlab.learners.forest import Forest
from pedlab.learners.matrices import check_labels
from pedlab.learners.model import Learner, Model
from pedlab.learners.splits import Bins
from pedlab.parts import Count, NonNegative, Part, PositiveShare
from pedlab.storage import load, save
from pedlab.training.fairtrain.objectives import Objective
from pedlab.training.fairtrain.samples import Samples, SampleSpace, SetSize
from pedlab.training.fairtrain.splicing import splice_mistakes, weighted_subset

_log = logging.getLogger(__name__)
_GENERATIONS = 10

Weighting = Literal["score", "out_of_bag"]


@dataclass(eq=False)
class EmRun(Part):
    """A run so far: its checkpoint, and in the end its result."""

    fingerprint: str
    pool: Samples
    """The initial training set, then the generated samples."""
    credit: np.ndarray
    """For each sample of the pool, the sum of what its weight is the mean of."""
    times_credited: np.ndarray
    times_drawn: np.ndarray
    confidence_sums: np.ndarray
    """For each validation sample. Over the iterations, this is its global confidence."""
    scores: np.ndarray
    """The objective at each iteration."""
    sizes: np.ndarray
    """D at each iteration."""
    best_training: Samples
    best_random_state: str = ""
    """From which the best model is fitted again, so that a checkpoint needs to hold no model."""
    best_model: Model | None = None

    @property
    def weights(self) -> np.ndarray:
        """Each sample's mean credit, and 1 before it has any."""
        return np.where(self.times_credited, self.credit / np.maximum(self.times_credited, 1), 1)

    @property
    def facts(self) -> dict[str, float]:
        """What the table of training records."""
        weights = self.weights[self.times_drawn > 0]
        return {
            "EM: iterations": len(self.scores),
            "EM: best iteration": int(self.scores.argmax()) + 1,
            "EM: mean weight": float(weights.mean()),
            "EM: standard deviation of the weights": float(weights.std()),
            "EM: least weight": float(weights.min()),
            "EM: greatest weight": float(weights.max()),
        }

    def add(self, samples: Samples) -> None:
        self.pool += samples
        self.credit, self.times_credited, self.times_drawn = (
            np.pad(each, (0, len(samples)))
            for each in (self.credit, self.times_credited, self.times_drawn)
        )


@dataclass(frozen=True)
class Em(Part):
    learner: Learner
    objective: Objective
    iterations: Count = 5000
    max_samples: SetSize = 12_000
    """D's full size is this or the initial training set's size, whichever is less."""
    first_share: PositiveShare = 0.05
    """D grows geometrically from this share of its full size."""
    generated_share: NonNegative = 0.05
    """After each tenth of the run, the pool gains this share of the full size."""
    uniform: bool = False
    """The control: record the weights, but draw without them."""
    weighting: Weighting = "score"
    """A sample weighs the mean score of the models that drew it (Eq. 2).

    Or, beyond the paper, the share of the models that did not draw it and yet classify it rightly.
    """
    validation_bins: Bins | None = None
    """Forests read the validation windows in this many bins, which is several times faster."""

    def run(
        self,
        space: SampleSpace,
        training: Samples,
        validation: Samples,
        rng: np.random.Generator,
        checkpoint: Path | None = None,
        code_version: str = "",
        checkpoint_every: int = 100,
    ) -> EmRun:
        """Resumes from `checkpoint` if its inputs, settings, seed and `code_version` are these."""
        check_labels(training.labels, len(training))
        check_labels(validation.labels, len(validation))
        seed = int(rng.integers(2**63))
        settings = self, seed, code_version
        fingerprint = _fingerprint(settings, space, training, validation) if checkpoint else ""
        run = _resume(checkpoint, fingerprint) or _start(fingerprint, training, validation)

        validate, pool_windows = self._scorer(space.column_major(validation)), np.empty((0, 0))
        full_size = min(self.max_samples, len(training))
        sizes = np.geomspace(full_size, self.first_share * full_size, self.iterations)[::-1]
        generations = np.arange(1, _GENERATIONS) * self.iterations // _GENERATIONS
        for iteration in range(len(run.scores), self.iterations):
            rng = np.random.default_rng([seed, iteration])  # so a checkpoint needs no random state
            if iteration > 0 and iteration in generations:
                _generate(run, validation, round(self.generated_share * full_size / 2), rng)
            drawn = self._draw(run, max(1, round(sizes[iteration]) // 2), rng)
            model = self._try(run, drawn, space, validate, validation.labels, rng)
            if self.weighting == "score":
                run.credit[drawn] += run.scores[-1]
                run.times_credited[drawn] += 1
            else:
                if len(pool_windows) != len(run.pool):
                    pool_windows = space.column_major(run.pool)
                left_out = np.delete(np.arange(len(run.pool)), drawn)
                is_right = (model.decision_function(pool_windows) > 0) == run.pool.labels
                run.credit[left_out] += is_right[left_out]
                run.times_credited[left_out] += 1
            if (done := iteration + 1) % checkpoint_every == 0 or done == self.iterations:
                _log.info("EM iteration %d: D = %d, best %.6f", done, len(drawn), run.scores.max())
                if checkpoint:
                    save(replace(run, best_model=None), checkpoint)
        if run.best_model is None:
            rng = np.random.default_rng()
            rng.bit_generator.state = json.loads(run.best_random_state)
            run.best_model = space.fit(self.learner, run.best_training, rng)
        return run

    def _scorer(self, windows: np.ndarray) -> Callable[[Model], np.ndarray]:
        binned = BinnedWindows(windows, self.validation_bins) if self.validation_bins else None

        def scores(model: Model) -> np.ndarray:
            if binned and isinstance(model, Forest):
                return binned.scores(model)
            return model.decision_function(windows)

        return scores

    def _draw(self, run: EmRun, per_class: int, rng: np.random.Generator) -> np.ndarray:
        weights = np.ones(len(run.pool)) if self.uniform else run.weights
        classes = np.flatnonzero(run.pool.labels), np.flatnonzero(~run.pool.labels)
        return np.concatenate([of[weighted_subset(weights[of], per_class, rng)] for of in classes])

    def _try(
        self,
        run: EmRun,
        drawn: np.ndarray,
        space: SampleSpace,
        validate: Callable[[Model], np.ndarray],
        labels: np.ndarray,
        rng: np.random.Generator,
    ) -> Model:
        """Fit a model to the samples drawn, and record how it does on the validation windows."""
        training, random_state = run.pool[drawn], json.dumps(rng.bit_generator.state)
        model = space.fit(self.learner, training, rng)
        confidences = model.confidence(validate(model))
        score = self.objective.score(confidences, labels)
        if score > run.scores.max(initial=-np.inf):
            run.best_training, run.best_random_state, run.best_model = training, random_state, model
        run.times_drawn[drawn] += 1
        run.confidence_sums += confidences
        run.scores, run.sizes = np.append(run.scores, score), np.append(run.sizes, len(drawn))
        return model


def _generate(run: EmRun, validation: Samples, per_class: int, rng: np.random.Generator) -> None:
    global_confidences = run.confidence_sums / len(run.scores)
    for label in (True, False):
        run.add(splice_mistakes(validation, global_confidences, label, per_class, run.pool, rng))


def _start(fingerprint: str, training: Samples, validation: Samples) -> EmRun:
    return EmRun(
        fingerprint,
        pool=training,
        credit=np.zeros(len(training)),
        times_credited=np.zeros(len(training), int),
        times_drawn=np.zeros(len(training), int),
        confidence_sums=np.zeros(len(validation)),
        scores=np.empty(0),
        sizes=np.empty(0, int),
        best_training=training,
    )


def _resume(checkpoint: Path | None, fingerprint: str) -> EmRun | None:
    if checkpoint is None or not checkpoint.exists():
        return None
    run = load(checkpoint, EmRun)
    if run.fingerprint != fingerprint:
        _log.info("starting afresh: %s is of other inputs or settings", checkpoint)
        return None
    return run


def _fingerprint(settings: tuple, space: SampleSpace, *sets: Samples) -> str:
    digest = hashlib.sha256(repr(settings).encode())
    for array in (space.X, space.upper, *(part for of in sets for part in (of.keys, of.labels))):
        digest.update(repr(array.shape).encode())
        digest.update(np.ascontiguousarray(array).data)
    return digest.hexdigest()
