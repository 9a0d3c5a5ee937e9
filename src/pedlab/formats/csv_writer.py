"""Writing `image,x,y,w,h,score,probability`, one image at a time."""

import csv
import math
from collections.abc import Iterable
from pathlib import Path
from typing import TextIO

import numpy as np

from pedlab.core.files import atomic_path

COLUMNS = ("image", "x", "y", "w", "h", "score", "probability")
FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")
"""A spreadsheet evaluates a cell that starts with one of these."""

Found = Iterable[tuple[str, np.ndarray]]
"""Each image's name, with a record array of its detections."""


def write_detections(path: Path, found: Found) -> None:
    with (
        atomic_path(path) as partial,
        partial.open("w", encoding="utf-8", errors="backslashreplace", newline="") as file,
    ):
        print_detections(file, found)


def print_detections(file: TextIO, found: Found) -> None:
    """Scores and probabilities keep every digit, since rounding would create ties."""
    writer = csv.writer(file, lineterminator="\n")
    writer.writerow(COLUMNS)
    for name, detections in found:
        image = f"./{name}" if name.startswith(FORMULA_STARTS) else name
        columns = (detections[column].tolist() for column in COLUMNS[1:])
        for *box, score, probability in zip(*columns, strict=True):
            sides = (f"{side:.2f}" for side in box)
            writer.writerow([image, *sides, score, "" if math.isnan(probability) else probability])
