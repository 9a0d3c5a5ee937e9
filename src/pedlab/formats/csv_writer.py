"""Writing `image,x,y,w,h,score,probability`, one image at a time."""

import csv
from collections.abc import Iterable
from io import StringIO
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


def print_detections(file: TextIO, found: Found, times: bool = False) -> None:
    """Write and flush each image's rows as it comes. `times` adds the records' field `time`.

    Scores and probabilities keep every digit, since rounding would create ties.
    """
    columns = [*COLUMNS, "time"] if times else [*COLUMNS]
    row = "{:.2f},{:.2f},{:.2f},{:.2f},{},{}" + (",{:.3f}\n" if times else "\n")
    print(",".join(columns), file=file, flush=True)
    for name, detections in found:
        records = np.asarray(detections)  # a record array is slow to index
        numbers = map(row.format, *(records[column].tolist() for column in columns[1:]))
        image = _cell(name)
        file.write("".join(f"{image},{each.replace('nan', '')}" for each in numbers))
        file.flush()


def _cell(name: str) -> str:
    text = name.encode(errors="backslashreplace").decode()  # a path need not be UTF-8
    text = f"./{text}" if text.startswith(FORMULA_STARTS) else text
    csv.writer(line := StringIO()).writerow([text])
    return line.getvalue().removesuffix("\r\n")
