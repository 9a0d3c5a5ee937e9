"""Writing detections for other tools, whose formats have room for one number a box.

That number is the probability, since trackers and viewers set their thresholds in 0..1. It keeps
every digit and its ties are parted, because other tools also rank by it.
"""

import json
import re
from collections.abc import Iterable, Iterator
from contextlib import nullcontext
from pathlib import Path
from typing import NamedTuple, TextIO

import numpy as np

from pedlab.core.errors import PedlabError
from pedlab.core.files import atomic_path
from pedlab.formats.csv_writer import COLUMNS, print_detections

FORMATS = ("csv", "caltech", "mot", "coco", "yolo")

_SUFFIXES = {"csv": ".csv", "coco": ".json"}  # the others are folders of text files
_LINES = {
    "caltech": "{},{:.2f},{:.2f},{:.2f},{:.2f},{}\n",
    "mot": "{},-1,{:.2f},{:.2f},{:.2f},{:.2f},{},-1,-1,-1\n",
    "yolo": "{} {:.7f} {:.7f} {:.7f} {:.7f} {}\n",
}
_OUR_START = re.compile(
    rb'%s(,time)?\r?\n|\[\s*\{"image_id":.*, "score": [^,}]*\}' % ",".join(COLUMNS).encode()
)


class ImageResult(NamedTuple):
    """One image's detections, with whatever its format needs to know of it."""

    detections: np.ndarray
    """Records of `x, y, w, h, score, probability`."""
    name: str = ""
    """The image in CSV and COCO; in the other formats, the text file's path within the folder."""
    image_id: int | str | None = None
    frame: int = 0
    size: tuple[int, int] = (1, 1)


def check_destination(path: Path, kind: str) -> None:
    """Refuse an `--out` of the wrong sort, or one that holds anything but earlier detections."""
    if suffix := _SUFFIXES.get(kind):
        if path.suffix.lower() != suffix or path.is_dir():
            raise PedlabError(f"--out takes a {suffix} file for {kind}, not {path}")
        if path.is_file() and not _is_replaceable(path):
            raise PedlabError(
                f"--out would replace {path}, which does not hold pedlab's detections; "
                "choose another file, or delete it first"
            )
    elif path.is_file() or path.suffix == ".txt" or not path.name or any(path.glob("*")):
        raise PedlabError(f"--out takes a new or empty folder for {kind}, not {path}")


def write_results(
    path: Path,
    kind: str,
    results: Iterable[ImageResult],
    category: int | None = None,
    in_place: bool = False,
    times: bool = False,
) -> None:
    """Write one of `FORMATS`, an image at a time. `category` is 1 in COCO and 0 in YOLO.

    The output appears when it is complete or, `in_place`, grows with each image. `times` adds the
    records' field `time` to a CSV file.
    """
    path.parent.mkdir(parents=True, exist_ok=True)
    with nullcontext(path) if in_place else atomic_path(path) as target:
        if kind not in _SUFFIXES:
            _write_text_files(target, kind, results, category or 0)
            return
        with target.open("w", encoding="utf-8", newline="") as file:
            if kind == "csv":
                print_detections(file, ((each.name, each.detections) for each in results), times)
            else:
                _print_coco(file, results, 1 if category is None else category)


def untied(probability: np.ndarray, score: np.ndarray) -> np.ndarray:
    """(n,) probabilities, each moved by under 1e-6 so that equal ones keep their scores' order.

    An isotonic curve is level in stretches, and a sigmoid rounds to 1. The move depends on the
    score alone, so the order holds across images and files too.
    """
    size = np.arcsinh(score, dtype=float)
    return probability + 1e-6 * (0.5 + 0.5 * size / (1 + np.abs(size)) - probability)


def _is_replaceable(path: Path) -> bool:
    with path.open("rb") as file:
        head = file.read(4096)
    return not head.strip(b"[] \r\n") or bool(_OUR_START.match(head))


def _rows(detections: np.ndarray, kind: str) -> Iterator[tuple[float, ...]]:
    """The box, and the probability or, for want of a calibrator, the score."""
    numbers, probability = detections["score"], detections["probability"]
    if kind != "caltech":  # whose tools only rank, and whose result files hold raw scores
        numbers = np.where(np.isnan(probability), numbers, untied(probability, numbers))
    return zip(*(detections[side].tolist() for side in "xywh"), numbers.tolist(), strict=True)


def _lines(kind: str, result: ImageResult, category: int) -> Iterator[str]:
    width, height = result.size
    for x, y, w, h, number in _rows(result.detections, kind):
        if kind == "yolo":
            shares = (x + w / 2) / width, (y + h / 2) / height, w / width, h / height
            yield _LINES[kind].format(category, *shares, number)
        else:
            yield _LINES[kind].format(result.frame, x, y, w, h, number)


def _write_text_files(
    folder: Path, kind: str, results: Iterable[ImageResult], category: int
) -> None:
    folder.mkdir(exist_ok=True)
    for result in results:
        (folder / result.name).parent.mkdir(parents=True, exist_ok=True)
        with (folder / result.name).open("a", encoding="utf-8") as file:
            file.writelines(_lines(kind, result, category))


def _print_coco(file: TextIO, results: Iterable[ImageResult], category: int) -> None:
    file.write("[")
    separator = "\n"
    try:
        for result in results:
            # `file_name` tells namesakes apart.
            image = {"image_id": result.image_id, "file_name": result.name, "category_id": category}
            for *box, number in _rows(result.detections, "coco"):
                entry = image | {"bbox": [round(side, 2) for side in box], "score": number}
                file.write(separator + json.dumps(entry))
                separator = ",\n"
            file.flush()
    finally:
        file.write("\n]\n")  # so that a stream that breaks leaves valid JSON
