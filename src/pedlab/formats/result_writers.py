"""Writing detections for other tools. Each format has room for one number, and gets the score."""

import json
import re
from collections.abc import Iterable, Iterator, Mapping
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

import numpy as np

from pedlab.core.errors import PedlabError
from pedlab.core.files import atomic_path

FORMATS = ("csv", "caltech", "mot", "coco", "yolo")

_ROWS = {
    "caltech": "{},{:.2f},{:.2f},{:.2f},{:.2f},{}\n",
    "mot": "{},-1,{:.2f},{:.2f},{:.2f},{:.2f},{},-1,-1,-1\n",
}


class Finding(NamedTuple):
    path: Path
    frame: int | None
    """Counted from 1, if the file is a video."""
    size: tuple[int, int]
    detections: np.ndarray

    @property
    def name(self) -> str:
        return f"{self.path}#{self.frame}" if self.frame else str(self.path)

    def rows(self) -> Iterator[tuple[float, ...]]:
        columns = (self.detections[name].tolist() for name in ("x", "y", "w", "h", "score"))
        return zip(*columns, strict=True)


def write_coco(path: Path, findings: Iterable[Finding], category: int) -> None:
    """`image_id` is the stem, as a number if it is one; `file_name` tells namesakes apart."""
    with atomic_path(path) as partial, partial.open("w", encoding="utf-8") as file:
        file.write("[")
        separator = "\n"
        for finding in findings:
            stem = finding.path.stem
            key = finding.frame or (int(stem) if stem.isdecimal() else stem)
            image = {"image_id": key, "file_name": finding.name, "category_id": category}
            for *box, score in finding.rows():
                entry = image | {"bbox": [round(side, 2) for side in box], "score": score}
                file.write(separator + json.dumps(entry))
                separator = ",\n"
        file.write("\n]\n")


def write_yolo(
    folder: Path, findings: Iterable[Finding], category: int, places: Mapping[Path, Path]
) -> None:
    """A file for each image, at the image's place under `folder`."""
    with atomic_path(folder) as partial:
        for finding in findings:
            relative = places[finding.path].parent
            frame = f"_{finding.frame}" if finding.frame else ""
            path = partial / relative / f"{finding.path.stem}{frame}.txt"
            if path.exists():
                raise PedlabError(f"{finding.path} shares its stem with another input; rename one")
            path.parent.mkdir(parents=True, exist_ok=True)
            width, height = finding.size
            path.write_text(
                "".join(
                    f"{category} {(x + w / 2) / width:.7f} {(y + h / 2) / height:.7f} "
                    f"{w / width:.7f} {h / height:.7f} {score}\n"
                    for x, y, w, h, score in finding.rows()
                )
            )


def write_by_video(folder: Path, findings: Iterable[Finding], kind: str) -> None:
    """A file for each video, or folder of numbered frames: `set06/V000.txt` or `TUD-Campus.txt`."""
    sources: dict[Path, Path] = {}
    with atomic_path(folder) as partial:
        for source, frames in groupby(findings, _video_of):
            stem = source.name if source.is_dir() else source.stem
            path = partial / (source.parent.name if kind == "caltech" else "") / f"{stem}.txt"
            if sources.setdefault(path, source) != source:
                raise PedlabError(f"{sources[path]} and {source} share a name; run them apart")
            path.parent.mkdir(parents=True, exist_ok=True)
            with path.open("a", encoding="utf-8") as file:
                for finding in frames:
                    number = finding.frame or _frame_number(finding.path)
                    file.writelines(_ROWS[kind].format(number, *row) for row in finding.rows())


def _video_of(finding: Finding) -> Path:
    folder = finding.path.absolute().parent.resolve()
    if finding.frame:
        return folder / finding.path.name
    return folder.parent if folder.name == "img1" else folder


def _frame_number(path: Path) -> int:
    digits = re.search(r"\d+$", path.stem)
    # PETS, and the frames that Caltech's tools extract, count from 0.
    from_zero = re.search(
        r"(View_\d+/frame_|[/_]I)\d+$", path.absolute().with_suffix("").as_posix()
    )
    if not digits or not (number := int(digits[0]) + bool(from_zero)):
        raise PedlabError(f"{path} does not end in a frame number from 1 up, as this format needs")
    return number
