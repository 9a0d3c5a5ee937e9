"""`pedlab.calibrate`, for a training loop."""

from collections.abc import Hashable, Iterable, Sequence

from pedlab.calibration.calibration import Calibration
from pedlab.calibration.calibration_set import CalibrationSet
from pedlab.evaluation.arrays import BoxFormat, PerImage, from_arrays


def calibrate(
    truth: PerImage,
    found: PerImage,
    *,
    box_format: BoxFormat | None = None,
    ignore: PerImage | None = None,
    person_class: int | Sequence[int] | None = None,
    videos: Iterable[Hashable] | None = None,
    iou: float = 0.5,
    aspect: float | None = None,
    method: str = "platt",
    max_missed: float | None = None,
) -> Calibration:
    """Fit probabilities to a detector's scores, on images that it was not trained on.

    The arguments are those of `pedlab.evaluate`, and:

    Args:
        method: "platt", "isotonic" or "height".
        max_missed: Also find `min_score`, which bounds the expected share of people missed.

    >>> truth = [[[0, 0, 40, 100]], [[0, 0, 40, 100]], []]
    >>> found = [[[0, 0, 40, 100, 9]], [[2, 0, 40, 100, 5]], [[0, 0, 40, 100, 3]]]
    >>> calibrate(truth, found, box_format="xywh").predict_proba([4, 8]).round(2).tolist()
    [0.51, 0.76]
    """
    dataset, detections = from_arrays(
        truth, found, box_format, ignore, person_class, videos, iou, aspect
    )
    return CalibrationSet.of(dataset, detections).fit(method, max_missed)
