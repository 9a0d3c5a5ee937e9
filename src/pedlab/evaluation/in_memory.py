"""`pedlab.evaluate`, for a training loop."""

from collections.abc import Hashable, Iterable, Sequence

from pedlab.core.errors import PedlabError
from pedlab.evaluation.arrays import BoxFormat, PerImage, from_arrays
from pedlab.evaluation.scoring import Evaluation, score_detections


def evaluate(
    truth: PerImage,
    found: PerImage,
    *,
    box_format: BoxFormat | None = None,
    ignore: PerImage | None = None,
    person_class: int | Sequence[int] | None = None,
    videos: Iterable[Hashable] | None = None,
    iou: float = 0.5,
    aspect: float | None = None,
    intervals: bool = True,
) -> Evaluation:
    """Score detections: LAMR, AP and, for scores in 0..1, calibration errors.

    Each list has an entry for each image, which may be empty. Tensors may be on any device.

    Args:
        truth: (n, 4) boxes, or dicts of `boxes` and perhaps `labels` and `iscrowd`.
        found: (n, 5) rows of a box and its score, (n, 6) with a class, dicts of `boxes`, `scores`
            and perhaps `labels` and `probabilities`, or what `Detector.detect` returns.
        box_format: "xyxy", "xywh" or "cxcywh". Arrays need it; dicts are "xyxy" by default.
        ignore: (n, 4) regions in which detections count neither way.
        person_class: The label or labels of a person, if there are several labels.
        videos: The video of each image, with frames in order, so that intervals allow for it.
        iou: The overlap that a detection needs. AP has its own thresholds.
        aspect: Reshape boxes to this width over height; Caltech's and INRIA's rule is 0.41.
        intervals: False skips the resampling, which takes most of the time.

    >>> truth = [[[10, 10, 50, 110], [200, 10, 240, 110]], []]
    >>> found = [[[12, 10, 52, 110, 0.9]], [[0, 0, 40, 100, 0.2]]]
    >>> result = evaluate(truth, found, box_format="xyxy")
    >>> round(result["lamr"], 3), round(result["ap50"], 3)
    (0.5, 0.505)
    """
    dataset, detections = from_arrays(
        truth, found, box_format, ignore, person_class, videos, iou, aspect
    )
    if not any(len(scene.people) for scene in dataset.test):
        raise PedlabError("truth holds no people, so there is nothing to score")
    return score_detections(dataset, detections, intervals)
