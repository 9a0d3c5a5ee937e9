"""Fast CPU pedestrian detection with honest probabilities."""

from typing import TYPE_CHECKING

from pedlab.core.errors import PedlabError
from pedlab.core.exports import lazy_exports

if TYPE_CHECKING:
    from os import PathLike

    from pedlab.calibration.in_memory import calibrate
    from pedlab.detection.detector import Detector
    from pedlab.evaluation.in_memory import evaluate
    from pedlab.live.stream import Stream
    from pedlab.recipes.training import train
    from pedlab.storage import save

__all__ = [
    "Detector",
    "PedlabError",
    "Stream",
    "calibrate",
    "evaluate",
    "load_detector",
    "save",
    "train",
]
__getattr__, __dir__ = lazy_exports(__name__)


def load_detector(model: "str | PathLike[str]" = "best") -> "Detector":
    """Open a shipped detector by its name, or a model file by its path."""
    from pedlab.detection.shipped import open_detector  # Numba is slow to import

    return open_detector(model)
