"""KAIST (Hwang et al. 2015) and Caltech's new annotations (Zhang et al. 2016).

Both come as the bbGt text of Dollár's toolbox, a file for each frame, and as COCO-like JSON.
"""

import re
from abc import abstractmethod
from dataclasses import dataclass
from math import inf, isfinite
from pathlib import Path
from typing import ClassVar

import numpy as np

from pedlab.core.errors import PedlabError
from pedlab.datasets.annotations import Annotations, Still, annotation_files
from pedlab.datasets.benchmarks import CALTECH_NEW, KAIST
from pedlab.datasets.coco import read_coco
from pedlab.datasets.published import PublishedReader
from pedlab.datasets.setups import clear_of_border
from pedlab.datasets.tracks import MAX_FRAMES
from pedlab.formats.classes import plain_class
from pedlab.formats.image_names import plain_name
from pedlab.formats.number_rows import number_or_nan
from pedlab.formats.text import read_lines, reading

FRAME_NAME = re.compile(r"(set(\d\d)/V\d{3})/I(\d{5})$")
"""The video, its set, and the frame from 0, at the end of a plain name."""

_LAYOUT = "label x y w h occluded xv yv wv hv ignore angle"
_FIRST_TEST_SET = 6


@dataclass(frozen=True, kw_only=True)
class _FrameReader(PublishedReader):
    size: ClassVar[tuple[int, int]]
    first_id: ClassVar[int]
    visibility_key: ClassVar[str]

    @abstractmethod
    def _visible_share(self, row: list[float]) -> float:
        """From the numbers of a bbGt row."""

    def read_annotations(self, location: Path) -> Annotations:
        """Only `person`, 5 pixels inside the frame, is scored. The rest are ignore regions."""
        files = [path for path in annotation_files(location, {".txt"}) if is_bbgt(path)]
        if files:
            stills = [self._read_text(path) for path in files]
            found = Annotations(sorted(stills, key=lambda still: still.image), {"1": "person"})
        else:
            found = self._read_json(location)
        ids = {"train": self.first_id, "test": self.first_id}
        for still in found.stills:
            if not (name := FRAME_NAME.search(plain_name(still.image))):
                raise PedlabError(f"{still.source}: {still.image!r} is not like set06_V000_I00029")
            still.image, still.sequence, still.frame = f"{name[0]}.jpg", name[1], int(name[3]) + 1
            still.split = "train" if int(name[2]) < _FIRST_TEST_SET else "test"
            still.size = still.size or self.size
            if still.coco_id is None:
                still.coco_id, ids[still.split] = ids[still.split], ids[still.split] + 1
            if still.boxes:
                inside = clear_of_border(np.array(still.boxes, float), still.size)
                still.ignored = (np.array(still.ignored) | ~inside).tolist()
            found.lengths[still.sequence] = MAX_FRAMES  # the files do not say
        return found

    def _read_json(self, location: Path) -> Annotations:
        return read_coco(location, self.visibility_key)

    def _read_text(self, path: Path) -> Still:
        still = Still(path, plain_name(path.absolute().with_suffix("").as_posix()))
        for number, line in enumerate(read_lines(path), start=1):
            label, *fields = line.split() or ["%"]
            if label.startswith("%") or label == "person-fa":
                continue
            row = list(map(number_or_nan, fields))
            if not (9 <= len(row) <= 11 and isfinite(sum(row)) and min(row[2:4]) >= 0):
                with reading(path):
                    raise PedlabError(f"line {number} is not '{_LAYOUT}' with a size from 0 up")
            still.boxes.append(row[:4])
            still.labels.append("1")
            still.ignored.append(plain_class(label) != "person" or any(row[9:10]))
            still.visibility.append(self._visible_share(row))
        return still


@dataclass(frozen=True, kw_only=True)
class Kaist(_FrameReader):
    """Takes `KAIST_annotation.json`, or a folder of bbGt text."""

    name = "KAIST"
    benchmark = KAIST
    official_images = 2252
    size = (640, 512)
    first_id = 0
    visibility_key = "occlusion"

    def _visible_share(self, row: list[float]) -> float:
        return _share_of_level(row[4])

    def _read_json(self, location: Path) -> Annotations:
        found = super()._read_json(location)
        for still in found.stills:
            still.visibility = list(map(_share_of_level, still.visibility))
        return found


@dataclass(frozen=True, kw_only=True)
class CaltechNew(_FrameReader):
    """Takes a folder of bbGt text, named like `set06_V000_I00029.jpg.txt`."""

    name = "Caltech (new annotations)"
    benchmark = CALTECH_NEW
    official_images = 4024
    size = (640, 480)
    first_id = 1
    visibility_key = "vis_ratio"

    def _visible_share(self, row: list[float]) -> float:
        box, occluded, visible = row[:4], row[4], row[5:9]
        if not (occluded and any(visible)):
            return inf
        return 0 if visible == box else visible[2] * visible[3] / (box[2] * box[3] or 1)

    def _read_json(self, location: Path) -> Annotations:
        found = super()._read_json(location)
        for still in found.stills:
            still.visibility = [inf if share >= 1 else share for share in still.visibility]
        return found


def is_bbgt(path: Path) -> bool:
    """Whether a file is text that is named like a frame, as bbGt's files are."""
    named = FRAME_NAME.search(plain_name(path.absolute().with_suffix("").as_posix()))
    if path.suffix.lower() != ".txt" or not named:
        return False
    with path.open("rb") as file:
        return not file.read(64).lstrip(b"\xef\xbb\xbf \t\r\n")[:1].isdigit()


def _share_of_level(occlusion: float) -> float:
    """KAIST marks people as whole, up to half hidden, or more. Each gets its level's middle."""
    return 1 if occlusion == 0 else 0.75 if occlusion == 1 else 0.25
