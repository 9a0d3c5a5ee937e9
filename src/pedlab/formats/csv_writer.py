"""Writing `image,x,y,w,h,score,probability`, one image at a time."""

import csv
import math
from collections.abc import Iterable
from typing import TextIO

import numpy as np

from pedlab.core.files import AnyPath, atomic_path

COLUMNS = ("image", "x", "y", "w", "h", "score", "probability")
FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")
"""A spreadsheet evaluates a cell that starts with one of these."""

Found = Iterable[tuple[str, np.ndarray]]
"""Each image's name, with a record array of its detections."""


def write_detections(path: AnyPath, found: Found) -> None:
    """Write the CSV file, which appears only when it is complete."""
    with atomic_path(path) as partial, partial.open("w", encoding="utf-8", newline="") as file:
        print_detections(file, found)


def print_detections(file: TextIO, found: Found) -> None:
    """Scores and probabilities keep every digit, since rounding would create ties."""
    writer = csv.writer(file, lineterminator="\n")
    writer.writerow(COLUMNS)
    for name, detections in found:
        image = name.encode(errors="backslashreplace").decode()  # a path need not be UTF-8
        image = f"./{image}" if image.startswith(FORMULA_STARTS) else image
        columns = (detections[column].tolist() for column in COLUMNS[1:])
        for *box, score, probability in zip(*columns, strict=True):
            sides = (f"{side:.2f}" for side in box)
            writer.writerow([image, *sides, score, "" if math.isnan(probability) else probability])
