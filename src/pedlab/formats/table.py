"""A table with a header, as programs and spreadsheets save it."""

import csv
import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import TextIO

import numpy as np
import pandas as pd

from pedlab.core.errors import PedlabError

SIDES = ["x", "y", "w", "h"]
CORNERS = ["xmin", "ymin", "xmax", "ymax"]

_SYNONYMS = {
    "image": ("filename", "file_name", "file", "path", "image_path", "image_name"),
    "x": ("left",),
    "y": ("top",),
    "w": ("width",),
    "h": ("height",),
    "xmin": ("x1", "x_min"),
    "ymin": ("y1", "y_min"),
    "xmax": ("x2", "x_max"),
    "ymax": ("y2", "y_max"),
    "score": ("confidence", "conf"),
    "class": ("label", "class_name", "category", "class_id", "category_id"),
    "ignore": ("ignored", "iscrowd", "difficult"),
    "sequence": ("video",),
}
_DELIMITERS = ",;\t| "
_TITLE_LINES = 50
_THOUSANDS = re.compile(r"[-+]?[1-9]\d{0,2},\d{3}")


@dataclass(frozen=True, eq=False)
class BoxTable:
    """A row for each box, with `image` and either `SIDES` or `CORNERS`."""

    cells: pd.DataFrame
    """Text, indexed by line number."""
    delimiter: str

    @property
    def box_columns(self) -> list[str]:
        return SIDES if SIDES[0] in self.cells else CORNERS

    def numbers(self, others: Sequence[str] = ()) -> pd.DataFrame:
        """Checked `x, y, w, h`, and the other columns."""
        text = self.cells[[*self.box_columns, *others]]
        numbers = self._floats(text)
        self.refuse(~np.isfinite(numbers), "is not a finite number")
        sizes = self.box_columns[2:]
        if self.box_columns == CORNERS:
            numbers[sizes] -= numbers[CORNERS[:2]].to_numpy()
        reason = "gives" if self.box_columns == CORNERS else "is"
        self.refuse(numbers[sizes] < 0, f"{reason} a negative size")
        return numbers.set_axis([*SIDES, *others], axis=1)

    def refuse(self, wrong: pd.DataFrame, reason: str) -> None:
        if wrong.any(axis=None):
            row, column = np.argwhere(wrong.to_numpy())[0]
            line, name = wrong.index[row], wrong.columns[column]
            raise PedlabError(f"line {line}: {name} = {self.cells.at[line, name]!r} {reason}")

    def _floats(self, text: pd.DataFrame) -> pd.DataFrame:
        try:
            return text.astype(float)
        except ValueError:
            comma = text.map(lambda cell: "," in cell)
        if text.map(lambda cell: "." in cell).any(axis=None) or (
            self.delimiter == ","
            and (text.map(_THOUSANDS.fullmatch).notna() == comma).all(axis=None)
        ):
            self.refuse(
                comma, "has an ambiguous comma; use one decimal mark and no thousands marks"
            )
        return text.map(number_or_nan)


def read_box_table(path: Path, required: Sequence[str], optional: Sequence[str]) -> BoxTable:
    with path.open(encoding="utf-8-sig") as file:
        layouts = [["image", *box, *required] for box in (SIDES, CORNERS)]
        header_line, delimiter, header, columns = _find_header(file, layouts)
        columns += [name for name in optional if name in header]
        table = BoxTable(_read_cells(file, header_line, delimiter, header, columns), delimiter)
    table.refuse(table.cells[["image"]] == "", "names no image")
    return table


def number_or_nan(cell: str) -> float:
    try:
        return float(cell.replace(",", ".").replace("\N{MINUS SIGN}", "-"))
    except ValueError:
        return np.nan


def _find_header(file: TextIO, layouts: list[list[str]]) -> tuple[int, str, list[str], list[str]]:
    """Consume any title lines and the header; give its line, delimiter, names and layout."""
    missing = layouts[0]
    for number, line in enumerate(islice(file, _TITLE_LINES), start=1):
        for delimiter in _DELIMITERS:
            header = _names(next(csv.reader([line], delimiter=delimiter, skipinitialspace=True)))
            for layout in layouts:
                missing = min(missing, [name for name in layout if name not in header], key=len)
                if not missing:
                    return number, delimiter, header, layout
    raise PedlabError(
        f"its header must name the columns {','.join(layouts[0])}, but lacks {','.join(missing)}"
    )


def _names(row: list[str]) -> list[str]:
    names = [cell.strip(" #\t\xa0\ufeff").lower().replace(" ", "_") for cell in row]
    for name, synonyms in _SYNONYMS.items():
        for synonym in synonyms:
            if synonym in names and name not in names:
                names[names.index(synonym)] = name
    return names


def _read_cells(
    file: TextIO, header_line: int, delimiter: str, header: list[str], columns: list[str]
) -> pd.DataFrame:
    if repeated := [name for name in columns if header.count(name) > 1]:
        raise PedlabError(f"it has more than one column {repeated[0]}")
    positions = [header.index(name) for name in columns]
    width = max(position for position, name in enumerate(header) if name) + 1
    last, x = max(positions), positions[1]
    rows = {}
    reader = csv.reader(file, delimiter=delimiter, skipinitialspace=True)
    for row in reader:
        line = header_line + reader.line_num
        if not "".join(row).strip():
            continue
        if len(row) <= last or "".join(row[width:]).strip():
            raise PedlabError(f"line {line} has {len(row)} fields, but the header has {width}")
        # Files joined end to end repeat their header.
        if not (row[x][:1].isalpha() and _names(row) == header):
            rows[line] = tuple(row[position].strip() for position in positions)
    return pd.DataFrame(list(rows.values()), index=list(rows), columns=columns, dtype=object)
