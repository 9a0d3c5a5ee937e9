"""Rows of numbers without a header, as in the files of Caltech, MOT and YOLO."""

import re
from collections.abc import Container, Iterator
from contextlib import suppress
from math import isfinite, nan
from pathlib import Path

import numpy as np

from pedlab.core.errors import PedlabError

_SPACE_BETWEEN_NUMBERS = re.compile(r"\d\s+[-+.\d]")
_LARGE_FILE_BYTES = 4096


def read_number_rows(path: Path, layout: str, widths: Container[int] | None = None) -> np.ndarray:
    """The columns that `layout` names, and any more that `widths` allows."""
    named = len(layout.split())
    widths = widths or [named]
    if path.stat().st_size > _LARGE_FILE_BYTES and (fields := first_fields(path)):
        with suppress(ValueError), path.open(encoding="utf-8-sig") as file:
            delimiter = "," if file.readline().count(",") == len(fields) - 1 else None
            tidy = np.loadtxt(path, delimiter=delimiter, encoding="utf-8-sig", ndmin=2)
            if tidy.shape[1] in widths and np.isfinite(tidy).all():
                return tidy
    rows: list[list[float]] = []
    for number, row in number_lines(path, layout):
        if len(row) not in widths:
            raise PedlabError(f"line {number} has {len(row)} fields; rows are '{layout}'")
        if rows and len(row) != len(rows[0]):
            raise PedlabError(
                f"line {number} has {len(row)} fields, but others have {len(rows[0])}"
            )
        rows.append(row)
    return np.array(rows) if rows else np.empty((0, named))


def number_lines(path: Path, layout: str) -> Iterator[tuple[int, list[float]]]:
    """Each line's number and its finite values, however many they are."""
    with path.open(encoding="utf-8-sig") as file:
        for number, line in enumerate(file, start=1):
            try:
                row = list(map(float, fields := line.split()))
            except ValueError:
                row = list(map(number_or_nan, fields := split_fields(line)))
            if not isfinite(sum(row)):
                wrong = fields[int(np.argmin(np.isfinite(row)))]
                raise PedlabError(
                    f"line {number}: {wrong!r} is not a finite number; rows are '{layout}'"
                )
            if row:
                yield number, row


def first_fields(path: Path) -> list[str]:
    """The fields of the first line that has any."""
    with path.open(encoding="utf-8-sig") as lines:
        return next(filter(None, map(split_fields, lines)), [])


def split_fields(line: str) -> list[str]:
    """A comma is a decimal mark where something else parts the fields."""
    line = line.partition("#")[0].replace('"', "").strip().rstrip(",; \t")
    if ";" in line:
        return line.split(";")
    return line.split() if _SPACE_BETWEEN_NUMBERS.search(line) or not line else line.split(",")


def number_or_nan(cell: str) -> float:
    """A cell's value, with a decimal point or a decimal comma."""
    try:
        return float(cell.replace(",", ".").replace("\N{MINUS SIGN}", "-"))
    except ValueError:
        return nan


def whole_numbers(column: np.ndarray, meaning: str) -> np.ndarray:
    """A column of floats as integers, if that is what they are."""
    wrong = (column != np.rint(column)) | (np.abs(column) > 2**31)
    if wrong.any():
        raise PedlabError(f"the {meaning} {column[wrong][0]:g} is not a whole number in range")
    return column.astype(int)
