"""The models that come with the package."""

from os import PathLike
from pathlib import Path

from pedlab.core.errors import PedlabError
from pedlab.detection.detector import Detector
from pedlab.storage import load

MODELS = Path(__file__).parents[1] / "models"


def open_detector(model: str | PathLike[str]) -> Detector:
    """A shipped detector by its name, or a model file by its path."""
    shipped = {path.stem: path for path in sorted(MODELS.glob("*.h5"))}
    path = shipped.get(model, Path(model)) if isinstance(model, str) else Path(model)
    if not path.is_file():
        raise PedlabError(f"{model} is neither a file nor a shipped model ({', '.join(shipped)})")
    return load(path, Detector)
