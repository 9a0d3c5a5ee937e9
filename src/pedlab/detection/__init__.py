"""From an image to people: scans, reviews, suppression and the `Detector`."""

from typing import TYPE_CHECKING

from pedlab.core.exports import lazy_exports

if TYPE_CHECKING:
    from pedlab.detection.box_regression import BoxRegression
    from pedlab.detection.camera import Camera
    from pedlab.detection.close_review import CloseReview
    from pedlab.detection.detector import Detector
    from pedlab.detection.exact_scan import ExactScan
    from pedlab.detection.nms import GreedyNms, ThresholdNms
    from pedlab.detection.perspective import Perspective
    from pedlab.detection.refinement import Refinement
    from pedlab.detection.rejectors import EdgeFilter, Rejectors
    from pedlab.detection.rescoring import PluginClassifier, Rescoring
    from pedlab.detection.review_cascade import Look, ReviewCascade
    from pedlab.detection.scan import Review, Suppression, WindowClassifier
    from pedlab.detection.scored_windows import ScoredWindows
    from pedlab.detection.soft_cascade import SoftCascade
    from pedlab.detection.soft_nms import SoftNms
    from pedlab.detection.tables import detect_each, detect_scenes
    from pedlab.detection.timing import frames_per_second

__all__ = [
    "BoxRegression",
    "Camera",
    "CloseReview",
    "Detector",
    "EdgeFilter",
    "ExactScan",
    "GreedyNms",
    "Look",
    "Perspective",
    "PluginClassifier",
    "Refinement",
    "Rejectors",
    "Rescoring",
    "Review",
    "ReviewCascade",
    "ScoredWindows",
    "SoftCascade",
    "SoftNms",
    "Suppression",
    "ThresholdNms",
    "WindowClassifier",
    "detect_each",
    "detect_scenes",
    "frames_per_second",
]
__getattr__, __dir__ = lazy_exports(__name__)
