"""The rows of the targets `cameras` and `camera_trials`: one way to train, on one camera."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import partial
from math import inf
from pathlib import Path
from typing import Any

from pedlab.adaptation.adapting import adapt
from pedlab.adaptation.frames import read_frames
from pedlab.adaptation.model_labels import CONFIDENT, model_labelled
from pedlab.adaptation.outcome import Outcome
from pedlab.adaptation.scratch import from_scratch
from pedlab.adaptation.trial import lamr_of
from pedlab.adaptation.workers import Workers
from pedlab.core.scenes import Dataset
from pedlab.datasets.layouts import recognise
from pedlab.detection.detector import Detector
from pedlab.detection.tables import detect_scenes
from pedlab.evaluation.bootstrap import Estimate
from pedlab.evaluation.scoring import match_test
from pedlab.formats.results import read_results
from pedlab.parts.registry import build


@dataclass(frozen=True)
class CameraRow:
    """`folder` holds `train` and `test`, and `labels` a slower detector's CSV for each."""

    folder: Path
    labels: Path
    start: Detector
    row: Mapping[str, Any]
    least_height: float
    """Of the people who are scored."""
    threads: int = 1

    def tested(self, seed: int) -> Estimate:
        """The LAMR on `test`, after training on `train`."""
        dataset = scored_frames(self.folder, "test", self.least_height)
        if self.row.get("method") == "labeller":
            return lamr_of(match_test(dataset, read_results(self.labels / "test.csv", dataset)))
        return lamr_on(dataset, self._trained(self._frames(), seed).detector, self.threads)

    def validated(self, seed: int) -> Estimate:
        """The LAMR on `train`, cross-validated.

        A model-labelled row learns from the first half, and is scored by the second's true labels.
        """
        frames = self._frames()
        if self.row.get("method") != "model_labelled":
            return self._trained(frames, seed).after
        true, half = read_frames(self.folder / "train"), len(frames.train) // 2
        detector = self._trained(replace(frames, train=frames.train[:half]), seed).detector
        return lamr_on(replace(true, test=true.train[half:]), detector, self.threads)

    @property
    def _arguments(self) -> dict[str, Any]:
        settings = build({"kind": "adapting", **self.row.get("settings", {})})
        return {"settings": settings, "workers": Workers(self.threads)}

    def _frames(self) -> Dataset:
        if self.row.get("method") != "model_labelled":
            return read_frames(self.folder / "train")
        results = partial(read_results, self.labels / "train.csv")
        return model_labelled(self.folder / "train", results, self.row.get("confident", CONFIDENT))

    def _trained(self, frames: Dataset, seed: int) -> Outcome:
        train = from_scratch if self.row.get("method") == "scratch" else adapt
        return train(self.start, frames, seed=seed, **self._arguments)


def scored_frames(folder: Path, split: str, least_height: float) -> Dataset:
    """A camera's `train` or `test` as the scenes to score, with its people from that height."""
    reader = {"kind": recognise(folder), "test_split": split, "heights": (least_height, inf)}
    return build(reader).read_test(folder)


def lamr_on(dataset: Dataset, detector: Detector, threads: int = 1) -> Estimate:
    return lamr_of(match_test(dataset, detect_scenes(detector, dataset.test, threads)))
