"""Learning which training samples to use, by expectation-maximisation (section 4.4)."""

import hashlib
import logging
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from pedlab.core.errors import PedlabError
from pedlab.learners.matrices import check_labels
from pedlab.learners.model import Learner, Model
from pedlab.storage import load, save
from pedlab.training.fairtrain.objectives import Objective
from pedlab.training.fairtrain.samples import Samples, SampleSpace
from pedlab.training.fairtrain.splicing import splice_mistakes, weighted_subset

_log = logging.getLogger(__name__)
_GENERATIONS = 10


@dataclass(eq=False)
class EmRun:
    """A run so far: its checkpoint, and in the end its result."""

    fingerprint: str
    pool: Samples
    """The initial training set, then the generated samples."""
    score_sums: np.ndarray
    times_drawn: np.ndarray
    confidence_sums: np.ndarray
    """For each validation sample. Over the iterations, this is its global confidence."""
    scores: np.ndarray
    """The objective at each iteration."""
    sizes: np.ndarray
    """D at each iteration."""
    best_model: Model | None = None
    best_training: Samples | None = None

    @property
    def weights(self) -> np.ndarray:
        """Eq. 2: the mean score of the iterations that drew a sample, and 1 before any has."""
        return np.where(self.times_drawn > 0, self.score_sums / np.maximum(self.times_drawn, 1), 1)

    def record(
        self, drawn: np.ndarray, model: Model, score: float, confidences: np.ndarray
    ) -> None:
        if score > self.scores.max(initial=-np.inf):
            self.best_model, self.best_training = model, self.pool[drawn]
        self.score_sums[drawn] += score
        self.times_drawn[drawn] += 1
        self.confidence_sums += confidences
        self.scores, self.sizes = np.append(self.scores, score), np.append(self.sizes, len(drawn))

    def add(self, samples: Samples) -> None:
        self.pool += samples
        self.score_sums = np.pad(self.score_sums, (0, len(samples)))
        self.times_drawn = np.pad(self.times_drawn, (0, len(samples)))


@dataclass(frozen=True)
class Em:
    learner: Learner
    objective: Objective
    iterations: int = 5000
    max_samples: int = 12_000
    """D's full size is this or the initial training set's size, whichever is less."""
    first_share: float = 0.05
    """D grows geometrically from this share of its full size."""
    generated_share: float = 0.05
    """After each tenth of the run, the pool gains this share of the full size."""
    uniform: bool = False
    """The control: record the weights, but draw without them."""

    def __post_init__(self) -> None:
        if self.iterations < 1 or self.max_samples < 2:
            raise PedlabError(f"EM needs an iteration or more, on two samples or more: {self}")
        if not (0 < self.first_share <= 1 and self.generated_share >= 0):
            raise PedlabError(f"first_share must be in (0, 1], generated_share at least 0: {self}")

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
        fingerprint = _fingerprint(f"{self} {seed} {code_version}", space, training, validation)
        run = _resume(checkpoint, fingerprint) or _start(fingerprint, training, validation)

        windows = space.column_major(validation)
        # Picking from these is several times faster than splicing and transposing each draw.
        columns = space.column_major(run.pool).T
        full_size = min(self.max_samples, len(training))
        sizes = np.geomspace(full_size, self.first_share * full_size, self.iterations)[::-1]
        generations = np.arange(1, _GENERATIONS) * self.iterations // _GENERATIONS
        for iteration in range(len(run.scores), self.iterations):
            rng = np.random.default_rng([seed, iteration])  # so a checkpoint needs no random state
            if iteration > 0 and iteration in generations:
                _generate(run, validation, round(self.generated_share * full_size / 2), rng)
                columns = space.column_major(run.pool).T
            drawn = self._draw(run, max(1, round(sizes[iteration]) // 2), rng)
            model = self.learner.fit(columns.take(drawn, axis=1).T, run.pool.labels[drawn], rng)
            confidences = model.confidence(model.decision_function(windows))
            score = self.objective.score(confidences, validation.labels)
            run.record(drawn, model, score, confidences)
            if (done := iteration + 1) % checkpoint_every == 0 or done == self.iterations:
                _log.info("EM iteration %d: D = %d, best %.6f", done, len(drawn), run.scores.max())
                if checkpoint:
                    save(run, checkpoint)
        return run

    def _draw(self, run: EmRun, per_class: int, rng: np.random.Generator) -> np.ndarray:
        weights = np.ones(len(run.pool)) if self.uniform else run.weights
        classes = np.flatnonzero(run.pool.labels), np.flatnonzero(~run.pool.labels)
        return np.concatenate([of[weighted_subset(weights[of], per_class, rng)] for of in classes])


def _generate(run: EmRun, validation: Samples, per_class: int, rng: np.random.Generator) -> None:
    global_confidences = run.confidence_sums / len(run.scores)
    for label in (True, False):
        run.add(splice_mistakes(validation, global_confidences, label, per_class, run.pool, rng))


def _start(fingerprint: str, training: Samples, validation: Samples) -> EmRun:
    return EmRun(
        fingerprint,
        pool=training,
        score_sums=np.zeros(len(training)),
        times_drawn=np.zeros(len(training), int),
        confidence_sums=np.zeros(len(validation)),
        scores=np.empty(0),
        sizes=np.empty(0, int),
    )


def _resume(checkpoint: Path | None, fingerprint: str) -> EmRun | None:
    if checkpoint is None or not checkpoint.exists():
        return None
    run = load(checkpoint, EmRun)
    if run.fingerprint != fingerprint:
        _log.info("starting afresh: %s is of other inputs or settings", checkpoint)
        return None
    return run


def _fingerprint(settings: str, space: SampleSpace, *sets: Samples) -> str:
    digest = hashlib.sha256(settings.encode())
    for array in (space.X, space.upper, *(part for of in sets for part in (of.keys, of.labels))):
        digest.update(repr(array.shape).encode())
        digest.update(np.ascontiguousarray(array).data)
    return digest.hexdigest()
