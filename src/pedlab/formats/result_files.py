"""Telling the format of a detector's files, and reading their rows."""

from math import isnan
from pathlib import Path

from pedlab.core.errors import PedlabError
from pedlab.core.scenes import Dataset
from pedlab.formats import result_writers
from pedlab.formats.classes import PersonClass
from pedlab.formats.csv_reader import read_csv_rows
from pedlab.formats.json_results import read_coco_rows, read_odgt_rows
from pedlab.formats.number_rows import first_fields, number_or_nan
from pedlab.formats.rows import Rows
from pedlab.formats.text import reading
from pedlab.formats.video_results import read_video_rows, video_files
from pedlab.formats.yolo_rows import CLASS_LISTS, read_yolo_rows

FORMATS = (*result_writers.FORMATS, "crowdhuman")


def recognise_results(path: Path) -> str:
    """One of `FORMATS`, from the names of the files and their first row."""
    if not path.exists():
        raise PedlabError(f"there is no file or folder {path}")
    if path.is_file() and path.suffix.lower() in (".json", ".jsonl", ".odgt"):
        with reading(path), path.open("rb") as stream:
            return "crowdhuman" if b'"dtboxes"' in stream.read(4096) else "coco"
    files = video_files(path)
    if any(file.absolute().match("set[0-9][0-9]/V[0-9][0-9][0-9].txt") for file in files[:200]):
        return "caltech"
    for file in (file for file in files if file.name.lower() not in CLASS_LISTS):
        with reading(file):
            numbers = list(map(number_or_nan, first_fields(file)))
        if path.is_file() and (len(numbers) < 5 or all(map(isnan, numbers[:2]))):
            return "csv" if numbers or path.suffix.lower() != ".txt" else "mot"
        if path.is_file() and path.suffix.lower() != ".txt" and any(map(isnan, numbers)):
            return "csv"
        if len(numbers) > 5 and numbers[4] > 1.5:  # a size in pixels
            by_frame = path.is_file() or numbers[0] > 0
            return "mot" if len(numbers) > 6 else "caltech" if by_frame else "yolo"
        if numbers:
            return "yolo"
    return "yolo"


def read_rows(
    path: Path,
    kind: str,
    dataset: Dataset | None,
    person_class: PersonClass,
    box_format: str | None,
    score_column: str | None,
) -> Rows:
    """Every row of a detector's file or folder."""
    if kind not in FORMATS:
        raise PedlabError(f"unknown format {kind!r}; detections are one of {', '.join(FORMATS)}")
    if kind in ("caltech", "mot"):
        return read_video_rows(path, kind, dataset, score_column)
    if kind == "yolo":
        return read_yolo_rows(path, score_column)
    with reading(path):
        if kind == "csv":
            return read_csv_rows(path, person_class, box_format)
        return read_coco_rows(path) if kind == "coco" else read_odgt_rows(path)
