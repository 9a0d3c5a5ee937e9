"""A slower detector's results in place of labels."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from io import BytesIO
from pathlib import Path

import numpy as np
import pandas as pd
from PIL import Image

from pedlab.adaptation.folds import spread
from pedlab.core.boxes import by_image
from pedlab.core.errors import PedlabError
from pedlab.core.rules import PLAIN_IOU
from pedlab.core.scenes import Dataset, Scene
from pedlab.datasets.image_files import image_scenes
from pedlab.evaluation.probabilities import are_probabilities

CONFIDENT = 0.5
"""The probability from which a box is a person."""

_DOUBTFUL = 0.2  # of that; from there up to it, a box is an ignore region
_MOST_VIDEO_FRAMES = 500  # they are kept in memory, compressed


def model_labelled(
    location: Path,
    read_results: Callable[[Dataset], pd.DataFrame],
    confident: float = CONFIDENT,
) -> Dataset:
    """A folder of images, or a video, as training scenes with a detector's boxes for people.

    `read_results` gives the detections on a data set's test scenes. Frames without any are left
    out, since the detector may never have seen them.
    """
    if not 0 < confident < 1:
        raise PedlabError(f"a confident probability is between 0 and 1, not {confident}")
    unlabelled = _images(location) if location.is_dir() else _video(location)
    scenes = _labelled(unlabelled.test, read_results(unlabelled), confident)
    if not location.is_dir():
        scenes = _decoded(location, spread(scenes, _MOST_VIDEO_FRAMES))
    name = f"{location.resolve().name} (model-labelled)"
    return replace(unlabelled, name=name, train=scenes, test=[], rules=PLAIN_IOU)


def _labelled(scenes: Sequence[Scene], table: pd.DataFrame, confident: float) -> list[Scene]:
    probability = table["probability" if "probability" in table else "score"].to_numpy(float)
    if len(table) and not are_probabilities(probability):
        raise PedlabError(
            "labels need scores in 0..1, to tell confident boxes from doubtful ones; "
            "give them probabilities with `pedlab calibrate`"
        )
    boxes = table[list("xywh")].to_numpy(float)
    image = pd.Index([scene.name for scene in scenes]).get_indexer(table["image"])
    sure = probability >= confident
    people, ignored = (
        by_image(boxes[rows], image[rows], len(scenes))
        for rows in (sure, ~sure & (probability >= _DOUBTFUL * confident))
    )
    return [scenes[at].changed(people=people[at], ignored=ignored[at]) for at in np.unique(image)]


def _images(folder: Path) -> Dataset:
    return Dataset("images", [], image_scenes(folder), {})


def _video(path: Path) -> Dataset:
    """Its scenes have names and a size, but no pixels yet."""
    from pedlab.datasets.videos import open_video  # PyAV is slow to import

    first = next(iter(open_video(path)))
    length = open_video(path).declared_frames or sum(1 for _ in open_video(path))
    scene = Scene("", lambda: first, "", size=first.shape[1::-1], sequence=path.stem)
    scenes = [scene.changed(name=f"{path.stem}#{n}", frame=n) for n in range(1, length + 1)]
    return Dataset("video", [], scenes, {}, lengths={path.stem: length})


def _decoded(path: Path, scenes: Sequence[Scene]) -> list[Scene]:
    from pedlab.datasets.videos import open_video

    wanted, decoded = {scene.frame: scene for scene in scenes}, []
    for number, pixels in zip(range(1, max(wanted, default=0) + 1), open_video(path), strict=False):
        if number in wanted:
            Image.fromarray(pixels).save(file := BytesIO(), "JPEG", quality=95, subsampling=0)
            decoded.append(wanted[number].changed(read=partial(_unpacked, file.getvalue())))
    return decoded


def _unpacked(jpeg: bytes) -> np.ndarray:
    return np.asarray(Image.open(BytesIO(jpeg)))
