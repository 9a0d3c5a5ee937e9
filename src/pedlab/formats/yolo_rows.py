"""YOLO's text files: `class xc yc w h`, a polygon or key points, as shares of the image."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from pedlab.core.boxes import box_round, from_centres, ious
from pedlab.core.errors import PedlabError
from pedlab.formats.classes import class_key
from pedlab.formats.coded import Coded
from pedlab.formats.folders import files_under, name_within
from pedlab.formats.number_rows import number_lines, whole_numbers
from pedlab.formats.rows import Columns, Rows
from pedlab.formats.text import read_lines, reading

CLASS_LISTS = ("classes.txt", "labels.txt")

_LABELS, _RESULTS = "class xc yc w h", "class xc yc w h confidence"
_NO_CONFIDENCE = f"rows are '{_RESULTS}', which Ultralytics writes with save_conf=True"
_COCO_KEY_POINTS = 17
_FILLED = 0.3  # the IoU of a box with the one round its key points is usually above this
_OVERHANG = 4  # a box may overhang its image, but not by so much


def read_yolo_labels(path: Path, key_point_fields: int = 0) -> np.ndarray:
    """(objects, 5) rows of class, xc, yc, w, h. A polygon gives the box round it."""
    rows = []
    for number, row in number_lines(path, _LABELS):
        tracked = len(row) == 6 and row[5].is_integer()  # CVAT adds the track's id
        if len(row) in (5, 5 + key_point_fields) or tracked or _has_visibility_flags(row):
            rows.append(row[:5])
        elif len(row) >= 7 and len(row) % 2:
            rows.append([row[0], *_box_round(row[1:])])
        else:
            raise PedlabError(f"line {number} has {len(row)} fields; rows are '{_LABELS}'")
    values = np.array(rows).reshape(-1, 5)
    whole_numbers(values[:, 0], "class")
    _check_shares(values[:, 1:])
    return values


def read_yolo_rows(path: Path, score_column: str | None) -> Rows:
    """A detector's file for one image, or a folder of them."""
    files, names = _files_by_image(path)
    lines: list[list[float]] = []
    counts = []
    for file in files.values():
        with reading(file):
            found = list(number_lines(file, _RESULTS))
            for number, row in found:
                if len(row) < 6:
                    raise PedlabError(f"line {number} has {len(row)} fields; {_NO_CONFIDENCE}")
        lines += [row for _, row in found]
        counts.append(len(found))
    with reading(path):
        values = _six_columns(lines)
        columns = {
            "6": Columns(values[:, 1:5], values[:, 5]),
            "2": Columns(values[:, 2:6], values[:, 1]),
        }
        if score_column is None and _are_track_ids(values[:, 5]):
            raise PedlabError(
                "its confidences are whole numbers, like the track ids that `yolo track` writes "
                "without save_conf=True. If they are scores, give --score-column 6"
            )
        _check_shares(values[:, 2:5])
        labels = np.unique(whole_numbers(values[:, 0], "class"), return_inverse=True)
    images = Coded(list(files), np.repeat(np.arange(len(files)), counts))
    classes = Coded([class_key(label) for label in labels[0].tolist()], labels[1])
    return Rows(images, ("name",), columns, classes, names, "cxcywh", shares=True)


def _files_by_image(path: Path) -> tuple[dict[str, Path], dict[str, str]]:
    folder, files = (path.parent, [path]) if path.is_file() else (path, files_under(path, {".txt"}))
    by_image: dict[str, Path] = {}
    names: dict[str, str] = {}
    for file in files:
        image = "/".join(part for part in name_within(folder, file).split("/") if part != "labels")
        if file.name.lower() in CLASS_LISTS:
            names = {str(number): name for number, name in enumerate(read_lines(file))}
        elif by_image.setdefault(image, file) != file:
            raise PedlabError(f"{by_image[image]} and {file} describe one image; keep one of them")
    return by_image, names


def _six_columns(lines: list[list[float]]) -> np.ndarray:
    """A track's id may follow the confidence, and a polygon or key points may come before it."""
    widths = set(map(len, lines))
    if widths <= {6}:
        return np.array(lines).reshape(-1, 6)
    if widths <= {6, 7}:
        rows = [row[:6] for row in lines if len(row) == 6 or row[6].is_integer()]
    elif max(widths) - min(widths) <= 1 and (end := _end_of_key_points(lines[:100])):
        if end >= min(widths):
            raise PedlabError(f"its key points are followed by no confidence; {_NO_CONFIDENCE}")
        rows = [[*row[:5], row[end]] for row in lines]
    else:
        rows = [
            [row[0], *_box_round(row[1:-1]), row[-1]]
            for row in map(_without_track_id, lines)
            if len(row) >= 8 and not len(row) % 2
        ]
    if len(rows) < len(lines):
        raise PedlabError(
            f"its rows of {' or '.join(map(str, sorted(widths)[:3]))} fields are neither "
            f"'{_RESULTS}' nor polygons with a confidence"
        )
    return np.array(rows)


def _without_track_id(row: list[float]) -> list[float]:
    """A class, pairs of numbers and a confidence make an even count."""
    return row[:-1] if len(row) % 2 and row[-1] >= 1 else row


def _end_of_key_points(lines: list[list[float]]) -> int | None:
    """The field after the last key point. Unlike a polygon's, they fill the box before them."""
    for step, rows in ((3, lines), (2, list(map(_without_track_id, lines)))):
        points = (min(map(len, rows)) - 5) // step
        end = 5 + points * step
        if points == _COCO_KEY_POINTS or (
            points > 2 and np.median([_filled(row[:end], step) for row in rows]) > _FILLED
        ):
            return end
    return None


def _filled(row: list[float], step: int) -> float:
    points = np.reshape(row[5:], (-1, step))[:, :2]
    seen = points[points.any(axis=1)]  # hidden ones are written as 0 0
    if not (len(seen) and row[3] * row[4] > 0):
        return 0
    return ious(from_centres(np.array([row[1:5]])), np.array([box_round(seen)])).item()


def _has_visibility_flags(row: list[float]) -> bool:
    """Labelled key points are `x y flag`. A polygon has no 2, but may run along the border."""
    flags, (points, rest) = set(row[7::3]), divmod(len(row) - 5, 3)
    return not rest and flags <= {0, 1, 2} and (2 in flags or points == _COCO_KEY_POINTS)


def _box_round(points: Sequence[float]) -> list[float]:
    x, y, w, h = box_round(points)
    return [x + w / 2, y + h / 2, w, h]


def _are_track_ids(column: np.ndarray) -> bool:
    return bool(column.max(initial=0) > 1 and column.min() >= 0 and not (column % 1).any())


def _check_shares(values: np.ndarray) -> None:
    if np.abs(values).max(initial=0) > _OVERHANG:
        raise PedlabError("YOLO's boxes are shares of the image, but these look like pixels")
