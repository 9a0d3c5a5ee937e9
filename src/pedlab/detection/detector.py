"""The steps from an image to people."""

from dataclasses import dataclass, replace
from functools import cached_property

import cv2
import numpy as np

from pedlab.calibration.calibrator import Calibrator
from pedlab.core.errors import PedlabError
from pedlab.datasets.images import AnyImage, as_rgb
from pedlab.detection.camera import Camera
from pedlab.detection.scan import Review, Suppression, WindowClassifier, scan
from pedlab.features.pyramid import Pyramid
from pedlab.features.window import Features
from pedlab.parts import Finite, Part, Positive

_FIELDS = np.dtype([(name, float) for name in ("x", "y", "w", "h", "score", "probability")])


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
    refinements: tuple[Review, ...] = ()
    """What `pedlab train` has learnt of boxes and looks. They follow suppression, in order."""
    camera: Camera | None = None
    min_height: Positive | None = None
    """Of the people to look for, unless `detect` is told; by default, that of the window's."""
    min_score: Finite | None = None
    """Boxes that score less are dropped."""

    def check(self) -> None:
        layout = self.features.layout
        if self.classifier.features_used > layout.shape[1]:
            raise PedlabError("the classifier reads features that its windows do not have")
        if self.classifier.shape not in (None, layout.shape[1:], tuple(layout.max(axis=1) + 1)):
            raise PedlabError("the classifier was trained on windows of another shape")

    @cached_property
    def general(self) -> "Detector":
        """Without what it has learnt of one camera, which would mislead it in another."""
        if self.camera is None:
            return self
        return replace(self, refinements=(), camera=None, calibrator=self.camera.elsewhere)

    @property
    def shortest(self) -> float:
        """The height of the smallest people that it looks for by default."""
        return self.min_height or self.features.window.person_height

    def from_height(self, least: float) -> "Detector":
        """One that looks for nobody shorter than that, as for a data set that does not box them."""
        return replace(self, min_height=least) if least > self.shortest else self

    def detect(self, image: AnyImage, min_height: float | None = None) -> np.recarray:
        """People in an image, best first.

        The image is a path, a PIL image, or a grey or RGB array with its channels last.
        Each record has `x`, `y`, `w`, `h`, `score` and `probability`, which is NaN for a detector
        without a calibrator. `min_height`, in pixels, is that of the smallest people to look for;
        by default, the height that the model was trained for.
        """
        image = as_rgb(image)
        if self.camera is None:
            boxes, scores = self.decide(*self.scan(image, min_height))
        elif self.camera.recognises(image):
            boxes, scores = self._through(self.camera, image, min_height)
        else:
            self.camera.warn_of(image)
            return self.general.detect(image, min_height)
        rows = np.column_stack([boxes, scores, np.full(len(scores), np.nan)])
        if self.calibrator is not None:
            rows[:, -1] = self.calibrator.predict_proba(scores, boxes[:, 3])
        if self.min_score is not None:
            rows = rows[rows[:, 4] >= self.min_score]
        return rows.view(_FIELDS)[:, 0].view(np.recarray)

    def scan(
        self, image: AnyImage, min_height: float | None = None
    ) -> tuple[Pyramid, np.ndarray, np.ndarray]:
        """The first step of `detect`: the pyramid, and its accepted (n, 4) boxes and scores."""
        min_height = self.min_height if min_height is None else min_height
        pyramid = Pyramid(as_rgb(image), self.features, min_height)
        return pyramid, *scan(pyramid, self.classifier)

    def decide(
        self, pyramid: Pyramid, boxes: np.ndarray, scores: np.ndarray, review: Review | None = None
    ) -> tuple[np.ndarray, np.ndarray]:
        """From what `scan` gives to a box and a score for each person, best first.

        `review` stands in for its own.
        """
        if review := review or self.review:
            boxes, scores = review(pyramid, boxes, scores)
        boxes, scores = self.suppression(boxes, scores)
        for refine in self.refinements:
            boxes, scores = refine(pyramid, boxes, scores)
        return boxes, scores

    def _through(
        self, camera: Camera, image: np.ndarray, min_height: float | None
    ) -> tuple[np.ndarray, np.ndarray]:
        """Any stream of the camera is seen at the size of the one that it was trained on."""
        stretch = np.divide(image.shape[1::-1], camera.size)
        if (stretch != 1).any():
            filtering = cv2.INTER_AREA if stretch.min() > 1 else cv2.INTER_LINEAR
            image = cv2.resize(image, camera.size, interpolation=filtering)
        own = camera.min_height or self.min_height
        least = own if min_height is None else min_height / stretch[1]
        bands = camera.perspective.rows if camera.perspective else None
        pyramid = Pyramid(image, self.features, least, bands, camera.scale_step)
        boxes, scores = self.decide(pyramid, *scan(pyramid, self.classifier), camera.review)
        return boxes * np.tile(stretch, 2), scores
