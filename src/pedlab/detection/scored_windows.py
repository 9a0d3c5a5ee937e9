"""The windows of one image that a classifier scored, from which boxes and descriptors follow."""

from dataclasses import dataclass, replace

import numpy as np

from pedlab.detection.exact_scan import ExactScan, windows_over
from pedlab.detection.scan import Suppression, WindowClassifier, scan_levels
from pedlab.features.pyramid import Level, Pyramid
from pedlab.features.window import Features, flat_offsets
from pedlab.native.devices import CPU, Device


@dataclass(frozen=True, eq=False)
class ScoredWindows:
    """`level`, `starts` and `scores` have an entry for each window. Indexing selects among them."""

    features: Features
    levels: list[Level]
    floor: float
    """Those that score more are detections."""
    level: np.ndarray
    starts: np.ndarray
    scores: np.ndarray

    @classmethod
    def of(
        cls, pyramid: Pyramid, classifier: WindowClassifier, device: Device = CPU
    ) -> "ScoredWindows":
        """Every window of an exact scan, run on `device`; or those that reach a cascade's end."""
        if isinstance(classifier, ExactScan):
            floor, levels = classifier.floor, list(pyramid.levels())
            maps = [level.maps for level in levels]
            grids = classifier.scores(maps, device)
            found = [windows_over(-np.inf, *pair) for pair in zip(maps, grids, strict=True)]
        else:
            floor, scanned = -np.inf, list(scan_levels(pyramid, classifier))
            levels, found = [level for level, _ in scanned], [each for _, each in scanned]
        level = np.repeat(np.arange(len(found)), [len(starts) for starts, _ in found])
        starts, scores = map(np.concatenate, zip((np.empty(0, int), []), *found, strict=True))
        return cls(pyramid.features, levels, floor, level, starts, scores)

    def __getitem__(self, rows: np.ndarray) -> "ScoredWindows":
        return replace(
            self, level=self.level[rows], starts=self.starts[rows], scores=self.scores[rows]
        )

    def boxes(self) -> np.ndarray:
        """(windows, 4), in the image's pixels."""
        boxes = np.empty((len(self.starts), 4))
        for index, level in enumerate(self.levels):
            here = self.level == index
            boxes[here] = level.boxes(self.starts[here])
        return boxes

    def descriptors(self) -> np.ndarray:
        """(windows, features) uint8: just what the scan saw."""
        descriptors = np.empty((len(self.starts), self.features.layout.shape[1]), np.uint8)
        for index, level in enumerate(self.levels):
            values, offsets = level.maps.ravel(), flat_offsets(self.features, level.maps)
            for row in np.flatnonzero(self.level == index):
                descriptors[row] = values[self.starts[row] :].take(offsets)
        return descriptors

    def suppressed(self, suppression: Suppression) -> tuple[np.ndarray, "ScoredWindows"]:
        """The boxes that survive, and the window that gave each its score."""
        accepted = self[self.scores > self.floor]
        ranked = accepted[np.argsort(-accepted.scores, kind="stable")]
        windows = ranked.boxes()
        boxes, scores = suppression(windows, ranked.scores)
        first, last = (np.searchsorted(-ranked.scores, -scores, side) for side in ("left", "right"))
        leaders = [
            start + np.abs(windows[start:end] - box).sum(axis=1).argmin()  # scores may tie
            for box, start, end in zip(boxes, first, last, strict=True)
        ]
        return boxes, ranked[np.array(leaders, int)]
