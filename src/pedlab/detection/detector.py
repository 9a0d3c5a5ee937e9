"""The five steps from an image to people."""

from dataclasses import dataclass
from typing import Protocol

import numpy as np

from pedlab.calibration.calibrator import Calibrator
from pedlab.core.errors import PedlabError
from pedlab.datasets.images import AnyImage, as_rgb
from pedlab.detection.scan import Suppression, WindowClassifier, scan
from pedlab.features.pyramid import Pyramid
from pedlab.features.window import Features
from pedlab.parts import Part

_FIELDS = np.dtype([(name, float) for name in ("x", "y", "w", "h", "score", "probability")])


class Review(Protocol):
    """A slower, closer look at the windows that the scan accepts."""

    def __call__(
        self, pyramid: Pyramid, boxes: np.ndarray, scores: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray]:
        """From the (n, 4) boxes and (n,) scores of a pyramid's windows, fewer and better."""


@dataclass(frozen=True, eq=False)
class Detector(Part):
    """Finds upright people. One detector may serve many threads at once.

    >>> import pedlab
    >>> from pedlab.datasets.synthetic_streets import draw_street
    >>> image, people = draw_street(np.random.default_rng(0), people=2)
    >>> found = pedlab.load_detector("acf").detect(image)
    >>> len(found[found.probability > 0.5])
    2
    """

    features: Features
    classifier: WindowClassifier
    suppression: Suppression
    calibrator: Calibrator | None = None
    trained_on: str = ""
    """What users should know of its training data, such as that it was synthetic."""
    review: Review | None = None

    def check(self) -> None:
        layout = self.features.layout
        if self.classifier.features_used > layout.shape[1]:
            raise PedlabError("the classifier reads features that its windows do not have")
        if self.classifier.shape not in (None, layout.shape[1:], tuple(layout.max(axis=1) + 1)):
            raise PedlabError("the classifier was trained on windows of another shape")

    def detect(self, image: AnyImage, min_height: float | None = None) -> np.recarray:
        """People in an image, best first.

        The image is a path, a PIL image, or a grey or RGB array with its channels last.
        Each record has `x`, `y`, `w`, `h`, `score` and `probability`, which is NaN for a detector
        without a calibrator. `min_height`, in pixels, is that of the smallest people to look for;
        by default, the height that the model was trained on.
        """
        pyramid, boxes, scores = self.scan(image, min_height)
        if self.review is not None:
            boxes, scores = self.review(pyramid, boxes, scores)
        boxes, scores = self.suppression(boxes, scores)
        rows = np.column_stack([boxes, scores, np.full(len(scores), np.nan)])
        if self.calibrator is not None:
            rows[:, -1] = self.calibrator.predict_proba(scores, boxes[:, 3])
        return rows.view(_FIELDS)[:, 0].view(np.recarray)

    def scan(
        self, image: AnyImage, min_height: float | None = None
    ) -> tuple[Pyramid, np.ndarray, np.ndarray]:
        """The first step of `detect`: the pyramid, and its accepted (n, 4) boxes and scores."""
        pyramid = Pyramid(as_rgb(image), self.features, min_height)
        return pyramid, *scan(pyramid, self.classifier)
