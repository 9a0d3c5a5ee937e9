"""What `pedlab train` does, from a data set to an outcome."""

from os import PathLike

from pedlab.adaptation.adapting import adapt
from pedlab.adaptation.outcome import Outcome
from pedlab.adaptation.scratch import from_scratch
from pedlab.adaptation.workers import Workers
from pedlab.calibration.conformal import check_level
from pedlab.core.parallel import available_cores
from pedlab.core.scenes import Dataset
from pedlab.detection.detector import Detector
from pedlab.detection.shipped import open_detector


def train_for_camera(
    dataset: Dataset,
    start: Detector | str | PathLike[str] = "best",
    *,
    scratch: bool = False,
    max_missed: float | None = None,
    seed: int = 0,
    threads: int | None = None,
    progress: bool = False,
) -> Outcome:
    """Adapt `start` to a data set's training scenes or, with `scratch`, train a rival to it.

    The arguments are those of `pedlab.train`. The outcome has the held-out figures too.
    """
    if max_missed is not None:
        check_level(max_missed)
    model = start if isinstance(start, Detector) else open_detector(start)
    workers = Workers(threads or available_cores(), progress)
    train = from_scratch if scratch else adapt
    return train(model, dataset, max_missed=max_missed, seed=seed, workers=workers)
