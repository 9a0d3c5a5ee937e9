"""Adapting a detector to one camera's labelled frames."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import numpy as np
from threadpoolctl import threadpool_limits

from pedlab.adaptation.cameras import camera_of
from pedlab.adaptation.examples import Examples
from pedlab.adaptation.folds import Folds
from pedlab.adaptation.frames import FEWEST_PEOPLE, people_in, usable_frames
from pedlab.adaptation.outcome import Outcome
from pedlab.adaptation.refining import STEPS, Refining
from pedlab.adaptation.settings import Adapting
from pedlab.adaptation.sparing import spared
from pedlab.adaptation.trial import Trial, lamr_of
from pedlab.adaptation.workers import Workers
from pedlab.calibration.stretches import deployed_threshold, threshold_note
from pedlab.calibration.unlabelled import fit_platt
from pedlab.core.errors import PedlabError
from pedlab.core.scenes import Dataset, Scene
from pedlab.detection.detector import Detector
from pedlab.detection.refinement import Refinement
from pedlab.evaluation.matching import Matches
from pedlab.evaluation.scoring import group_notes

_SMALL_SHARE = 5  # percent of the people, for whom the detector may look smaller
_LOOSEST = 0.9  # a window's person, over the height of their label
_MOST_ENLARGED = 2


def adapt(
    start: Detector,
    dataset: Dataset,
    *,
    max_missed: float | None = None,
    seed: int = 0,
    workers: Workers | None = None,
    settings: Adapting | None = None,
    rival: Detector | None = None,
) -> Outcome:
    """A detector for the camera of a data set's training scenes, which are in the order of time.

    Each step is cross-validated, and kept only if it helps. Probabilities, and the threshold that
    misses at most the share `max_missed` of people, come from the held-out detections.
    `Outcome.before` is the figure of `rival`, if there is one, and otherwise of `start`.
    """
    folds = Folds(usable_frames(dataset.train, FEWEST_PEOPLE), dataset.rules, workers or Workers())
    start = _for_frames(start, folds.scenes).from_height(dataset.min_height)
    trial = Trial(folds.detect("Scoring the model as it is", start))
    with threadpool_limits(1):  # folds share out the cores
        adapted = _adapted(start, folds, trial, settings or Adapting(), np.random.default_rng(seed))
    if not trial.matches.hit.any():
        raise PedlabError(
            "the model finds none of the labelled people; if their boxes are right, try --scratch"
        )
    detector = _calibrated(adapted, trial.matches, folds.scenes)
    if detector.camera:
        elsewhere = start.general.calibrator or detector.calibrator
        detector = replace(detector, camera=replace(detector.camera, elsewhere=elsewhere))
    notes = [*group_notes(trial.matches), *_small_people(detector, folds.scenes)]
    if max_missed is not None:
        threshold, guaranteed = deployed_threshold(trial.matches, max_missed)
        detector = replace(detector, min_score=threshold)
        notes.append(threshold_note(trial.matches, threshold, max_missed, guaranteed))
    before = trial.first
    if rival is not None:
        before = lamr_of(folds.detect("Scoring its rival", _for_frames(rival, folds.scenes)))
    if trial.lamr.value > before.value:
        notes.append("The new model is WORSE here than the one before; train without --scratch.")
    frames, people = len(folds.scenes), people_in(folds.scenes)
    record = (
        f"adapted to {frames} frames and {people} people of {dataset.caveat or dataset.name}, "
        f"where the held-out LAMR went from {before.value:.1%} to {trial.lamr.value:.1%}"
    )
    detector = replace(detector, trained_on="; ".join(filter(None, [start.trained_on, record])))
    return Outcome(detector, before, trial.lamr, (*trial.steps,), frames, people, (*notes,))


def _for_frames(detector: Detector, scenes: Sequence[Scene]) -> Detector:
    """Without its threshold, nor what it has learnt of any other camera."""
    is_own = detector.camera and detector.camera.recognises(scenes[len(scenes) // 2].read())
    return replace(detector if is_own else detector.general, min_score=None)


def _adapted(
    start: Detector, folds: Folds, trial: Trial, settings: Adapting, rng: np.random.Generator
) -> Detector:
    base = replace(start, camera=None)
    if "smaller people" in settings.steps and (smaller := _looking_smaller(base, folds.scenes)):
        found = folds.detect("Looking for smaller people", smaller)
        base = smaller if trial.keeps("smaller people", found) else base
    examples = Examples.gather(base, settings.channels, folds, settings.extras, rng)
    refinements = _refinements(settings, examples, folds, trial, rng)
    fitted = [_refined(base, refinement) for refinement in refinements]
    if camera := camera_of(folds.scenes):
        fitted = spared(settings, fitted, camera, examples, folds, trial)
    return start if start.camera and not any(step.kept for step in trial.steps) else fitted[-1]


def _refinements(
    settings: Adapting, examples: Examples, folds: Folds, trial: Trial, rng: np.random.Generator
) -> Sequence[Refinement]:
    """A fitted list, with the steps that help."""
    kept = [Refinement(settings.channels)] * (folds.count + 1)
    rngs = rng.spawn(len(kept))

    def fit(name: str, place: int, frames: np.ndarray) -> Refinement:
        refining = Refining(settings, examples, frames[examples.frame], rngs[place])
        return STEPS[name](refining, kept[place])

    for name in (name for name in STEPS if name in settings.steps):
        fitted = folds.fit(f"Learning {name}", partial(fit, name))
        if trial.keeps(name, folds.matches([*examples.found([fitted[k] for k in folds.fold])])):
            kept = fitted
    return kept


def _refined(detector: Detector, refinement: Refinement) -> Detector:
    if refinement.regression is None and refinement.trees is None:
        return detector
    return replace(detector, refinements=(*detector.refinements, refinement))


def _heights(scenes: Sequence[Scene]) -> np.ndarray:
    return np.concatenate([scene.people[:, 3] for scene in scenes])


def _looking_smaller(detector: Detector, scenes: Sequence[Scene]) -> Detector | None:
    """If many people are too small for it."""
    small = np.percentile(_heights(scenes), _SMALL_SHARE)
    least = max(_LOOSEST * small, detector.features.window.person_height / _MOST_ENLARGED)
    worth_it = max(small, least) < _LOOSEST * detector.shortest
    return replace(detector, min_height=least) if worth_it else None


def _small_people(detector: Detector, scenes: Sequence[Scene]) -> list[str]:
    share = np.mean(_heights(scenes) < _LOOSEST * detector.shortest)
    note = f"{share:.0%} of the people are too small: it looks from {detector.shortest:.0f} px."
    return [note] if 100 * share > _SMALL_SHARE else []


def _calibrated(detector: Detector, matches: Matches, scenes: Sequence[Scene]) -> Detector:
    """Without a false positive there is nothing to fit, and the model's own probabilities stay."""
    if matches.hit.all():
        return detector
    exhaustive = all(scene.exhaustive for scene in scenes)
    return replace(detector, calibrator=fit_platt(matches.score, matches.hit, exhaustive)[0])
