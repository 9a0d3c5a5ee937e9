"""Validating a detector on held-out training scenes of every kind: whole, cropped and person-free.

INRIA leaves many people unboxed. So in a scene that may, a false positive counts only if it lies on
somebody who has a box.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from pedlab.calibration.platt import fit_logistic
from pedlab.core.boxes import ious
from pedlab.core.errors import PedlabError
from pedlab.core.parallel import thread_map
from pedlab.core.scenes import Scene
from pedlab.detection.detector import Detector
from pedlab.detection.review_cascade import EVIDENCE, ReviewCascade, weighted_sum
from pedlab.detection.scan import Suppression
from pedlab.evaluation.matching import Matches, match
from pedlab.training.sampling import is_body_part
from pedlab.training.views import View, views_of

Examiner = Callable[[np.ndarray], tuple[np.ndarray, np.ndarray]]
"""Gives an image's boxes, before suppression, and a row of evidence for each."""

_CROP_ZOOMS, _SCENE_ZOOMS = (0.55, 2.0), (0.5, 1.0)  # so that people come at every size
_MISPLACED = 0.35  # an IoU that a neighbour seldom has
_REFITS = 2  # which boxes survive suppression depends on the weights


def tune(
    detector: Detector,
    scenes: Sequence[Scene],
    evidence: Sequence[str],
    rng: np.random.Generator,
    threads: int = 1,
) -> tuple[Detector, Matches]:
    """The detector with its review's weights fitted on held-out scenes, and its matches there.

    `evidence` names the kinds of `EVIDENCE` that get a weight. Without a review, there is only the
    scan's score, and the detector stays as it is.
    """
    if not evidence or not set(evidence) <= set(EVIDENCE):
        raise PedlabError(f"evidence must be some of {', '.join(EVIDENCE)}, not {evidence}")
    review = detector.review if isinstance(detector.review, ReviewCascade) else None

    def examine(image: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        pyramid, boxes, scores = detector.scan(image)
        return review.examine(pyramid, boxes, scores) if review else (boxes, scores[:, None])

    seen = Validation.of(examine, detector.suppression, scenes, rng, threads)
    if review is None:
        return detector, seen.matches(np.ones(1))
    weights = seen.fit_weights(np.isin(EVIDENCE, evidence))
    return replace(detector, review=replace(review, weights=tuple(weights))), seen.matches(weights)


@dataclass(frozen=True)
class Validation:
    """What a detector saw in each view of the held-out scenes."""

    scenes: Sequence[Scene]
    boxes: Sequence[np.ndarray]
    evidence: Sequence[np.ndarray]
    suppression: Suppression

    @classmethod
    def of(
        cls,
        examine: Examiner,
        suppression: Suppression,
        scenes: Sequence[Scene],
        rng: np.random.Generator,
        threads: int = 1,
    ) -> "Validation":
        def see(view: View) -> tuple[Scene, np.ndarray, np.ndarray]:
            image, scene = view.open()
            return replace(scene, name=f"{scene.name} {view.mirrored}"), *examine(image)

        views = [
            view.zoomed(_CROP_ZOOMS if view.scene.crop else _SCENE_ZOOMS, rng)
            if len(view.scene.people) and not view.scene.exhaustive
            else view
            for view in views_of(scenes)
        ]
        seen, boxes, evidence = zip(*thread_map(see, views, threads), strict=True)
        return cls(seen, boxes, evidence, suppression)

    def fit_weights(self, used: np.ndarray) -> np.ndarray:
        """The likeliest weights for the kinds of evidence in a mask. The others get none."""
        weights, evidence = np.eye(len(used))[used.argmax()], np.vstack(self.evidence)
        for _ in range(_REFITS):
            matches, scores = self._counted(weights), weighted_sum(evidence, weights)
            # A detection is known by its score. Those that suppression marked down are left out.
            _, found, rows = np.intersect1d(matches.score, scores, return_indices=True)
            hit = matches.hit[found]
            if hit.any() and not hit.all():  # otherwise any weights are as likely
                weights[used] = fit_logistic(list(evidence[rows].T[used]), hit)[:-1]
        return weights

    def matches(self, weights: np.ndarray) -> Matches:
        """A scene and its mirror image count as one image. Crops add only their people."""
        matches = self._counted(weights)
        whole = sorted({scene.name.rpartition(" ")[0] for scene in self.scenes if not scene.crop})
        crops = sorted({scene.group for scene in self.scenes if scene.crop})
        places = {name: place % len(whole) for place, name in enumerate(whole + crops)}
        image = np.array(
            [places[s.group if s.crop else s.name.rpartition(" ")[0]] for s in self.scenes]
        )
        people = np.bincount(image, matches.people).astype(int)
        return replace(matches, image=image[matches.image], people=people, group=None)

    def _counted(self, weights: np.ndarray) -> Matches:
        """Without the false positives that may be people."""
        tables, doubtless = [], []
        for scene, boxes, evidence in zip(self.scenes, self.boxes, self.evidence, strict=True):
            boxes, scores = self.suppression(boxes, weighted_sum(evidence, weights))
            tables.append(np.column_stack([boxes, scores]))
            doubtless.append(scene.exhaustive | _on_somebody(boxes, scene))
        table = pd.DataFrame(np.vstack(tables), columns=["x", "y", "w", "h", "score"])
        table["image"] = np.repeat([scene.name for scene in self.scenes], [*map(len, tables)])
        matches = match(self.scenes, table)
        return matches.select(matches.hit | np.concatenate(doubtless)[matches.row])


def _on_somebody(boxes: np.ndarray, scene: Scene) -> np.ndarray:
    """Second or misplaced boxes, and body parts. A crop's are too blurred to be a fair test."""
    near = (ious(boxes, scene.people) > _MISPLACED).any(axis=1)
    return near if scene.crop else near | is_body_part(boxes, scene)  # type: ignore[return-value]
