"""The worst errors of a kind, each with the part of its image that shows it."""

from base64 import b64encode
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from io import BytesIO
from itertools import islice

import numpy as np
from PIL import Image

from pedlab.core.boxes import ious
from pedlab.core.errors import PedlabError
from pedlab.core.overlaps import reshaped
from pedlab.core.parallel import available_cores, thread_map
from pedlab.core.scenes import Scene
from pedlab.evaluation.error_kinds import FALSE_KINDS
from pedlab.evaluation.errors import Errors

CROP_SIZE = (180, 240)

_MOST_CANDIDATES = 2000
_MOST_OF_AN_IMAGE = 3
_MOST_OTHER_BOXES = 30


@dataclass(eq=False)
class Example:
    """Boxes are x, y, w, h in the scene's pixels."""

    scene: Scene
    box: np.ndarray
    window: np.ndarray
    """The part of the image that the crop shows."""
    score: float | None
    """Of the false positive, or of the detection that finds the missed person after 1 FPPI."""
    visibility: float | None
    """Of the missed person; None for a false positive."""
    iou: float
    """With the nearest person, or with the nearest detection."""
    detections: np.ndarray
    """Those near it that are kept at 1 FPPI, or that find the person later."""
    jpeg: str = ""
    """The window as base 64, if the image is there."""

    def in_crop(self, boxes: np.ndarray) -> list[list[float]]:
        """Those of the boxes that show in the crop, in its pixels."""
        window, boxes = self.window, boxes.reshape(-1, 4)
        shown = (boxes[:, :2] < window[:2] + window[2:]) & (
            boxes[:, :2] + boxes[:, 2:] > window[:2]
        )
        moved = boxes[shown.all(axis=1)][:_MOST_OTHER_BOXES] - [*window[:2], 0, 0]
        return (moved * CROP_SIZE[0] / window[2]).round(1).tolist()


def false_examples(errors: Errors, members: np.ndarray, count: int) -> list[Example]:
    """The first `count` of these false positives that differ from each other."""
    false, examples = errors.false, []
    for member in islice(_varied(members, false.boxes, false.image, errors.scenes), count):
        image, rank = false.image[member], errors.false_rank[member]
        better_hits = _ranks_in(errors, image, rank)
        better_hits = better_hits[errors.matches.hit[better_hits]]
        score, iou = float(errors.matches.score[rank]), float(false.iou[member])
        scene, box = errors.scenes[image], false.boxes[member]
        on_person = iou > 0 and false.kind[member] != FALSE_KINDS.index("background")
        subjects = [box, errors.people.boxes[false.nearest[member]] if on_person else box]
        others = errors.boxes[better_hits]
        examples.append(Example(scene, box, _window(subjects), score, None, iou, others))
    return examples


def missed_examples(errors: Errors, members: np.ndarray, count: int) -> list[Example]:
    """The first `count` of these people that differ from each other."""
    people, examples = errors.people, []
    for member in islice(_varied(members, people.boxes, people.image, errors.scenes), count):
        image, box, late = people.image[member], people.boxes[member], errors.found_rank[member]
        kept = errors.boxes[_ranks_in(errors, image, errors.end_rank)]
        aspect = errors.matches.rules.aspect
        shaped = reshaped(np.vstack([box, kept]), aspect) if aspect else np.vstack([box, kept])
        iou = float(np.nan_to_num(ious(shaped[:1], shaped[1:])).max(initial=0))
        score = float(errors.matches.score[late]) if late < len(errors.boxes) else None
        shown = np.vstack([errors.boxes[late : late + 1], kept])
        scene, visibility = errors.scenes[image], float(people.visibility[member])
        examples.append(Example(scene, box, _window([box]), score, visibility, iou, shown))
    return examples


def add_crops(examples: Iterable[Example]) -> None:
    """Each image is decoded once. An example whose image is absent stays without a crop."""
    by_scene: dict[Scene, list[Example]] = defaultdict(list)
    for example in examples:
        by_scene[example.scene].append(example)

    def crop_all(scene: Scene) -> None:
        try:
            image = Image.fromarray(scene.read())
        except PedlabError:
            return
        for example in by_scene[scene]:
            example.jpeg = _crop(image, example.window)

    list(thread_map(crop_all, by_scene, min(4, available_cores())))


def _window(subjects: Sequence[np.ndarray]) -> np.ndarray:
    """The boxes with their surroundings, in the shape of a crop."""
    boxes, shape = np.array(subjects), np.array(CROP_SIZE)
    start, end = boxes[:, :2].min(axis=0), (boxes[:, :2] + boxes[:, 2:]).max(axis=0)
    size = shape * max(1.45 * ((end - start) / shape).max(), 0.3)
    return np.append((start + end - size) / 2, size)


def _ranks_in(errors: Errors, image: int, before: int) -> np.ndarray:
    return np.flatnonzero(errors.matches.image[:before] == image)


def _varied(
    members: np.ndarray, boxes: np.ndarray, image: np.ndarray, scenes: Sequence[Scene]
) -> Iterator[int]:
    """Without repeats: a lamp post that fools the detector in every frame is shown once."""
    shown: list[int] = []
    videos: list[str] = []
    for member in members[:_MOST_CANDIDATES].tolist():
        scene = scenes[image[member]]
        video = scene.sequence or scene.name
        alike_from = np.where([video == other for other in videos], 0.5, 0.8)
        repeats = (ious(boxes[[member]], boxes[shown]) > alike_from).any()
        if not repeats and (image[shown] == image[member]).sum() < _MOST_OF_AN_IMAGE:
            shown.append(member)
            videos.append(video)
            yield member


def _crop(image: Image.Image, window: np.ndarray) -> str:
    """What lies outside the image is dark."""
    scale = window[2] / CROP_SIZE[0]
    start = np.ceil((-window[:2] / scale).clip(0, CROP_SIZE))
    end = np.floor(((image.size - window[:2]) / scale).clip(0, CROP_SIZE))
    canvas = Image.new("RGB", CROP_SIZE, (32, 36, 42))
    if (end > start).all():
        source = (window[:2] + scale * np.array([start, end])).clip(0, image.size)
        width, height = (end - start).astype(int).tolist()
        part = image.resize((width, height), Image.Resampling.BICUBIC, tuple(source.ravel()))
        canvas.paste(part, tuple(start.astype(int).tolist()))
    canvas.save(jpeg := BytesIO(), "JPEG", quality=80)
    return b64encode(jpeg.getvalue()).decode()
