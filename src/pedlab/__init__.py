"""Fast CPU pedestrian detection with honest probabilities."""

from typing import TYPE_CHECKING

from pedlab.core.errors import PedlabError

if TYPE_CHECKING:
    from os import PathLike

    from pedlab.detection.detector import Detector

__all__ = ["PedlabError", "load_detector"]


def load_detector(model: "str | PathLike[str]" = "best") -> "Detector":
    """Open a shipped detector by its name, or a model file by its path."""
    from pedlab.detection.shipped import open_detector  # Numba is slow to import

    return open_detector(model)
