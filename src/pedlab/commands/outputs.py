"""Where `pedlab detect` writes, and what each format calls an image."""

import re
import sys
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np

from pedlab.commands.inputs import Inputs
from pedlab.core.errors import PedlabError
from pedlab.formats.csv_writer import COLUMNS, print_detections
from pedlab.formats.result_writers import FORMATS, ImageResult, check_destination, write_results


class Finding(NamedTuple):
    path: Path
    name: str
    """Of the image or the frame, in rows."""
    frame: int | None
    """Counted from 1, if the file is a video."""
    time: float
    """In seconds; NaN for an image."""
    size: tuple[int, int]
    detections: np.ndarray

    def with_time(self) -> "Finding":
        """Its records gain the field `time`."""
        columns = [self.detections[column] for column in COLUMNS[1:]]
        times = np.full(len(self.detections), self.time)
        fields = [(name, float) for name in (*COLUMNS[1:], "time")]
        return self._replace(detections=np.rec.fromarrays([*columns, times], fields))

    @property
    def usual_id(self) -> int | str:
        """Without annotations, COCO's custom is to use the stem, as a number if it is one."""
        stem = self.path.stem
        return self.frame or (int(stem) if stem.isdecimal() else stem)


@dataclass(frozen=True)
class Output:
    path: Path | None
    kind: str | None = None
    category: int | None = None
    ids: Path | None = None
    """COCO annotations, whose ids the results take."""
    times: bool = False

    @property
    def format(self) -> str:
        return self.kind or ("coco" if self.path and self.path.suffix.lower() == ".json" else "csv")

    def check(self) -> None:
        if self.format not in FORMATS:
            raise PedlabError(f"unknown format {self.format!r}; choose from {', '.join(FORMATS)}")
        if self.ids and self.format != "coco":
            raise PedlabError("--ids is for COCO results; give --out a .json file")
        if self.times and self.format != "csv":
            raise PedlabError(f"--times is for CSV, since {self.format} has no room for them")
        if self.path is not None:
            check_destination(self.path, self.format)
        elif self.format != "csv":
            raise PedlabError(f"--format {self.format} needs --out")

    def write(self, findings: Iterable[Finding], inputs: Inputs) -> None:
        """Names and ids are settled before the first finding is asked for."""
        if self.times:
            findings = map(Finding.with_time, findings)
        if self.path is None:
            found = ((each.name, each.detections) for each in findings)
            print_detections(sys.stdout, found, self.times)
            return
        category = self.category
        results: Iterator[ImageResult]
        if self.ids:
            from pedlab.formats.coco_ids import read_coco_ids

            if inputs.videos:
                raise PedlabError(f"--ids names images, but {min(inputs.videos)} is a video")
            ids, category = read_coco_ids(self.ids, list(inputs.places), category)
            results = (ImageResult(each.detections, each.name, ids[each.path]) for each in findings)
        elif self.format in ("csv", "coco"):
            results = (ImageResult(each.detections, each.name, each.usual_id) for each in findings)
        else:
            results = _in_text_files(findings, inputs, self.format)
        write_results(self.path, self.format, results, category, bool(inputs.stream), self.times)


def _in_text_files(findings: Iterable[Finding], inputs: Inputs, kind: str) -> Iterator[ImageResult]:
    """YOLO has a file for each image; the others one for each video, or folder of frames."""
    sources: dict[str, Path] = {}
    for finding in findings:
        if kind == "yolo":
            source, frame = finding.path, 0
            stem = f"{source.stem}_{finding.frame}" if finding.frame else source.stem
            name = str(inputs.places[source].with_name(f"{stem}.txt"))
        else:
            source, frame = _video_of(finding), finding.frame or _frame_number(finding.path)
            stem = source.stem if finding.frame else source.name
            name = f"{source.parent.name or '.'}/{stem}.txt" if kind == "caltech" else f"{stem}.txt"
        if sources.setdefault(name, source) != source:
            raise PedlabError(f"{sources[name]} and {source} would share {name}; run them apart")
        yield ImageResult(finding.detections, name, frame=frame, size=finding.size)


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
