"""PASCAL 1.00 text annotations, the format of INRIA's boxes."""

import re
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np

from pedlab.core.errors import PedlabError
from pedlab.datasets.annotations import Annotations, Still, annotation_files
from pedlab.datasets.benchmarks import RESHAPED
from pedlab.datasets.stills import StillsReader

_NUMBER = r"\s*([-+]?\d+(?:\.\d+)?)\s*"
_CORNER = rf"\s*\({_NUMBER},{_NUMBER}\)\s*"
_BOX = re.compile(rf".*:{_CORNER}-{_CORNER}(?:#.*)?")
_COUNT = re.compile(r"^\s*Objects with ground truth\s*:\s*(\d+)", re.MULTILINE | re.IGNORECASE)
_SIZE = re.compile(r"^\s*Image size.*:\s*(\d+)\s*x\s*(\d+)", re.MULTILINE | re.IGNORECASE)
_LABEL = re.compile(r'"(?:PAS)?(.*?)"', re.IGNORECASE)


class Annotation(NamedTuple):
    """One image's objects, and its width and height if they are given."""

    boxes: np.ndarray
    """(n, 4) rows of x, y, w, h, where w = xmax - xmin as in the Caltech benchmark's INRIA."""
    labels: list[str]
    """Such as `person` or `personWalking`, for "PASperson" or "PASpersonWalking"."""
    size: tuple[int, int] | None


@dataclass(frozen=True, kw_only=True)
class Pascal(StillsReader):
    """INRIA's format, and so scored by INRIA's rules."""

    name = "PASCAL"
    benchmark = RESHAPED

    def read_annotations(self, location: Path) -> Annotations:
        """Labels such as `personWalking` are people."""
        stills = []
        for path, split in annotation_files(location, {".txt"}).items():
            # A damaged file among the annotations is an error; a read-me elsewhere is not.
            if path.parent.name.lower().startswith("annotation") or is_pascal_text(path):
                boxes, labels, size = read_annotation(path)
                stills.append(
                    Still(path, f"{path.stem}.png", split, boxes.tolist(), labels, size=size)
                )
        if self.person_class is not None:
            return Annotations(stills)
        labels = [label for still in stills for label in still.labels]
        return Annotations(
            stills, {each: "person" for each in labels if each.lower().startswith("person")}
        )


def is_pascal_text(path: Path) -> bool:
    """Whether a text file starts like a PASCAL 1.00 annotation."""
    with path.open("rb") as file:
        start = file.read(2048).lower()
    return b"pascal annotation" in start or b"objects with ground truth" in start


def read_annotation(path: Path) -> Annotation:
    """Read one file, which must have as many boxes as it declares."""
    try:
        text = path.read_text(encoding="latin-1")
    except OSError as error:
        raise PedlabError(f"cannot read the annotation {path}: {error.strerror}") from error
    declared = _COUNT.search(text)
    if declared is None:
        raise PedlabError(
            f"{path} is not a PASCAL 1.00 annotation in Latin-1 or UTF-8: "
            "it has no 'Objects with ground truth' line"
        )
    lines = {
        f"{path}, line {number}": line
        for number, line in enumerate(text.split("\n"), start=1)
        if line.lstrip().lower().startswith("bounding box")
    }
    boxes = [_box(line, place) for place, line in lines.items()]
    if len(boxes) != int(declared[1]):
        raise PedlabError(f"{path} declares {declared[1]} objects but has {len(boxes)} boxes")
    labels = [label[1] if (label := _LABEL.search(line)) else "" for line in lines.values()]
    size = _SIZE.search(text)
    return Annotation(
        np.array(boxes).reshape(-1, 4), labels, (int(size[1]), int(size[2])) if size else None
    )


def _box(line: str, place: str) -> tuple[float, float, float, float]:
    corners = _BOX.fullmatch(line)
    if corners is None:
        raise PedlabError(f"{place}: expected '(Xmin, Ymin) - (Xmax, Ymax)' in {line.strip()!r}")
    left, top, right, bottom = map(float, corners.groups())
    if right <= left or bottom <= top:
        raise PedlabError(f"{place}: Xmax and Ymax must exceed Xmin and Ymin")
    return left, top, right - left, bottom - top
