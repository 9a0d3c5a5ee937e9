"""Rows of numbers without a header, as in the files of Caltech, MOT and YOLO."""

import re
from array import array
from collections.abc import Container
from math import isfinite
from pathlib import Path

import numpy as np

from pedlab.core.errors import PedlabError
from pedlab.formats.table import number_or_nan

_SPACE_BETWEEN_NUMBERS = re.compile(r"\d\s+[-+.\d]")


def read_number_rows(path: Path, layout: str, widths: Container[int] | None = None) -> np.ndarray:
    """The columns that `layout` names, and any more that `widths` allows."""
    named = len(layout.split())
    values, width = array("d"), None
    with path.open(encoding="utf-8-sig") as file:
        for number, line in enumerate(file, start=1):
            if not (fields := split_fields(line)):
                continue
            row = [number_or_nan(field) for field in fields]
            if not isfinite(sum(row)):
                wrong = fields[int(np.argmin(np.isfinite(row)))]
                raise PedlabError(
                    f"line {number}: {wrong!r} is not a finite number; rows are '{layout}'"
                )
            if len(row) not in (widths or [named]):
                raise PedlabError(f"line {number} has {len(row)} fields; rows are '{layout}'")
            if len(row) != (width := width or len(row)):
                raise PedlabError(f"line {number} has {len(row)} fields, but others have {width}")
            values.extend(row)
    return np.array(values).reshape(-1, width or named)


def split_fields(line: str) -> list[str]:
    """A comma is a decimal mark where something else parts the fields."""
    line = line.partition("#")[0].replace('"', "").strip().rstrip(",; \t")
    if ";" in line:
        return line.split(";")
    return line.split() if _SPACE_BETWEEN_NUMBERS.search(line) or not line else line.split(",")


def whole_numbers(column: np.ndarray, meaning: str) -> np.ndarray:
    wrong = (column != np.rint(column)) | (np.abs(column) > 2**31)
    if wrong.any():
        raise PedlabError(f"the {meaning} {column[wrong][0]:g} is not a whole number in range")
    return column.astype(int)
