"""One pass over a scene that gives its detections and the reliability of its raw windows."""

import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits

from pedlab.calibration.calibrator import Calibrator
from pedlab.core.errors import PedlabError
from pedlab.core.scenes import Scene
from pedlab.core.shards import Shard
from pedlab.detection.detector import Detector
from pedlab.detection.exact_scan import ExactScan, LatentModel
from pedlab.detection.scored_windows import ScoredWindows
from pedlab.features.pyramid import Pyramid
from pedlab.native.devices import chosen_device
from pedlab.papers.introspective.corrections import SIGMOID
from pedlab.papers.introspective.raw_windows import bin_windows, on_people
from pedlab.recipes.streams import stream

UNCORRECTED = "none"


@dataclass(frozen=True, eq=False)
class Inference:
    detector: Detector
    corrections: Mapping[str, Calibrator]
    """Ways from the detector's score to a probability."""
    model: LatentModel | None = None
    """Or a model that gives scores and probabilities: the detector's own, or a second opinion."""
    sampled_share: float = 1.0
    """Raw windows are binned from a uniform sample, but for a model's own windows of p > 0.5.

    With a share of 0, none is binned.
    """

    @classmethod
    def of(
        cls,
        detector: Detector,
        corrections: Sequence[str],
        fitted: Mapping[str, Calibrator],
        rescorer: Detector | None,
        sampled_share: float,
    ) -> "Inference":
        """From a row of `introspective.detectors`. A correction that is not fitted is Eq. 2."""
        if UNCORRECTED not in corrections:
            chosen = {name: fitted.get(name, SIGMOID) for name in corrections}
            return cls(detector, chosen, None, sampled_share)
        if not isinstance(scan := (rescorer or detector).classifier, ExactScan):
            raise PedlabError("boosted trees give no probability; use the correction `sigmoid`")
        return cls(detector, {}, scan.model, sampled_share)

    def tables(self, scenes: Sequence[Scene], shard: Shard, seed: int) -> dict[str, pd.DataFrame]:
        """What a call gives, for a shard of the scenes, with each one's position as `scene`."""
        corner = replace(scenes[0], read=lambda: scenes[0].read()[:128, :128])
        with threadpool_limits(1):
            warm_up = self(corner, stream(seed, "warm-up"))  # so that preparation is not timed
            positions = shard.of(range(len(scenes)))
            found = {at: self(scenes[at], stream(seed, scenes[at].name)) for at in positions}
        return {
            name: pd.concat(
                [each[name].assign(scene=at) for at, each in found.items()]
                or [example[:0].assign(scene=0)]
            )
            for name, example in warm_up.items()
        }

    def __call__(self, scene: Scene, rng: np.random.Generator) -> dict[str, pd.DataFrame]:
        """`detections` after suppression, `windows` in bins, and this thread's CPU `seconds`."""
        image, start = scene.read(), time.thread_time()
        pyramid = Pyramid(image, self.detector.features)
        windows = ScoredWindows.of(pyramid, self.detector.classifier, chosen_device())
        boxes, leaders = windows.suppressed(self.detector.suppression)
        scores = leaders.scores
        if self.model and self._rescores:
            scores = self.model.latent(leaders.descriptors())
        probabilities = self._probabilities(leaders)
        seconds = time.thread_time() - start
        found = pd.DataFrame(boxes, columns=list("xywh")).assign(score=scores)
        return {
            "detections": pd.concat(
                found.assign(probability=p, correction=name) for name, p in probabilities.items()
            ),
            "windows": self._binned(windows, scene, rng),
            "seconds": pd.DataFrame({"seconds": [seconds], "windows": len(windows.scores)}),
        }

    @property
    def _rescores(self) -> bool:
        return self.model not in (None, getattr(self.detector.classifier, "model", None))

    def _probabilities(self, windows: ScoredWindows) -> dict[str, np.ndarray]:
        if self.model:
            return {UNCORRECTED: self.model.predict_proba(windows.descriptors())[:, 1]}
        return {name: each.predict_proba(windows.scores) for name, each in self.corrections.items()}

    def _binned(
        self, windows: ScoredWindows, scene: Scene, rng: np.random.Generator
    ) -> pd.DataFrame:
        in_full = self.sampled_share > 0 and not self._rescores
        share = np.where((windows.scores > 0) & in_full, 1, self.sampled_share)
        sampled = rng.random(len(share)) < share
        hit = on_people(windows[sampled].boxes(), scene.people)
        return pd.concat(
            bin_windows(p, hit, 1 / share[sampled]).assign(correction=name)
            for name, p in self._probabilities(windows[sampled]).items()
        )
