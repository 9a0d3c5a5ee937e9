"""A table of boxes with a header, as programs and spreadsheets save it."""

import csv
import re
import warnings
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from math import isnan
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from pedlab.core.boxes import to_xywh
from pedlab.core.errors import PedlabError
from pedlab.formats.classes import PersonClass, asked_classes, class_key, means_person, plain_class
from pedlab.formats.coded import Coded, new_numbering
from pedlab.formats.columns import BOX_COLUMNS, SIDES, column_roles, plain_names
from pedlab.formats.number_rows import number_or_nan

_DELIMITERS = ",;\t| "
_TITLE_LINES = 50
_THOUSANDS = re.compile(r"[-+]?[1-9]\d{0,2},\d{3}")
_NUMERIC = {role for roles in BOX_COLUMNS.values() for role in roles}
_NUMERIC |= {"score", "probability", "visibility", "image_width", "image_height"}


class Header(NamedTuple):
    """The line that names the columns, and what it says."""

    line: int
    delimiter: str
    cells: list[str]
    positions: dict[str, int]
    """Of the column for each role, such as `image` or `xmin`."""
    box_format: str

    @property
    def width(self) -> int:
        """The number of columns, without empty ones at the end."""
        return max(position for position, cell in enumerate(self.cells) if cell.strip()) + 1


@dataclass(frozen=True, eq=False)
class BoxTable:
    """Columns by their position: numbers where every cell is plainly one, and otherwise text."""

    path: Path
    header: Header
    columns: dict[int, np.ndarray | Coded]
    rows: int

    def __contains__(self, role: str) -> bool:
        return role in self.header.positions

    def text(self, role: str, default: str = "") -> Coded:
        """A column of text, or `default` in every row if there is none."""
        column = self.columns[self.header.positions[role]] if role in self else None
        return column if isinstance(column, Coded) else Coded.constant(default, self.rows)

    def is_blank(self, role: str) -> np.ndarray:
        """For each row, whether the cell is empty."""
        return self.text(role, "0").each(lambda cell: not cell)

    def numbers(self, role: str, wanted: np.ndarray | bool = True) -> np.ndarray:
        """A column as floats, which must be finite in the wanted rows."""
        column = self.columns[self.header.positions[role]]
        values = column.each(number_or_nan, float) if isinstance(column, Coded) else column
        self.refuse(role, ~np.isfinite(values) & wanted, "is not a finite number")
        return values

    def boxes(self, box_format: str | None = None, wanted: np.ndarray | bool = True) -> np.ndarray:
        """(rows, 4) numbers as written. In `box_format`, or the header's, no size is negative."""
        if not self._has_box_columns:
            boxes = self.text("bbox").each(_four_numbers, float).reshape(-1, 4)
            self.refuse("bbox", ~np.isfinite(boxes).all(axis=1) & wanted, "is not four numbers")
        else:
            boxes = np.stack([self.numbers(role, wanted) for role in self.box_roles]).T
        box_format = box_format or self.header.box_format
        sizes = to_xywh(boxes, box_format)[:, 2:]
        reason = f"{'is' if 'w' in box_format else 'gives'} a negative size"
        for role, size in zip((self.box_roles * 2)[-2:], sizes.T, strict=True):
            self.refuse(role, size < 0, reason)
        return boxes

    @property
    def box_roles(self) -> list[str]:
        """The columns that hold the box: four, or one with a list of four numbers."""
        return BOX_COLUMNS[self.header.box_format] if self._has_box_columns else ["bbox"]

    @property
    def _has_box_columns(self) -> bool:
        return all(role in self for role in BOX_COLUMNS[self.header.box_format])

    def images(self) -> Coded:
        """Each row's image. Frames of a video are named like `clip.mp4#12`."""
        source = "image" if "image" in self else "sequence"
        images = self.text(source).respelled(class_key)
        if "image" in self:
            self.refuse("image", images.each(lambda name: not name), "names no image")
        if "frame" not in self or not self.rows:
            return images
        frames = self.text("frame").respelled(class_key)
        pairs, codes = np.unique(
            images.codes.astype(int) * len(frames.values) + frames.codes, return_inverse=True
        )
        if "image" in self and len(pairs) == len(images.values):
            return images
        places = (divmod(pair, len(frames.values)) for pair in pairs.tolist())
        return Coded([f"{images.values[i]}#{frames.values[f]}" for i, f in places], codes)

    def classes(self, wanted: PersonClass) -> tuple[Coded, dict[str, str]]:
        """Each row's class, which is "" if the table has none, and the name of each class.

        Whatever its heading, a column is one of classes if it names a person or the wanted class.
        """
        asked = {name for name in asked_classes(wanted) if not name.isdecimal()}
        known = [self.text(role) for role in ("class", "name") if role in self]
        telling = [each for each in (*known, *self._spare_text().values()) if _tells(each, asked)]
        usable = [column for column in known if any(column.values)] + telling
        if not usable:
            return self.text(""), {"": ""}
        labels = usable[0].respelled(class_key)
        names = telling[0] if telling else usable[-1]
        first = np.zeros(len(labels.values), int)
        first[labels.codes] = names.codes
        if (first[labels.codes] != names.codes).any():  # the columns tell of different things
            labels, first = names, np.arange(len(names.values))
        spelled = [class_key(names.values[code]) for code in first.tolist()]
        return labels, dict(zip(labels.values, spelled, strict=True))

    def with_role(self, role: str, fits: Callable[[str], object]) -> "BoxTable":
        """If no heading names the role, a spare column in which every cell fits takes it."""
        spare = (
            at for at, c in self._spare_text().items() if c.values and all(map(fits, c.values))
        )
        if role in self or (at := next(spare, None)) is None:
            return self
        return replace(
            self, header=self.header._replace(positions=self.header.positions | {role: at})
        )

    def unused(self) -> dict[str, int]:
        """The columns that have no role and name no person, as an entry for a report."""
        taken = {*self.header.positions.values()}
        taken |= {at for at, column in self._spare_text().items() if _tells(column, set())}
        spare = [cell.strip() for at, cell in enumerate(self.header.cells) if at not in taken]
        spare = [cell for cell in spare if cell]
        return {f"unused columns ({', '.join(spare)})": len(spare)} if spare else {}

    def refuse(self, role: str, wrong: np.ndarray, reason: str) -> None:
        """Name the line and the cell of the first wrong row, if there is one."""
        if wrong.any():
            line, row = next(islice(data_rows(self.path, self.header), int(wrong.argmax()), None))
            cell = row[self.header.positions[role]].strip()
            raise PedlabError(f"line {line}: {role} = {cell!r} {reason}")

    def _spare_text(self) -> dict[int, Coded]:
        taken = self.header.positions.values()
        return {at: c for at, c in self.columns.items() if at not in taken and isinstance(c, Coded)}


def read_box_table(path: Path, required: Sequence[str] = ()) -> BoxTable:
    """Read a table that has boxes, images and the `required` roles."""
    header = find_header(path, required)
    names = plain_names(header.cells)
    for role, position in header.positions.items():
        if names.count(names[position]) > 1:
            raise PedlabError(f"it has more than one column {role}")
    _, first = next(data_rows(path, header), (0, []))
    roles = {position: role for role, position in header.positions.items()}
    text = {at for at, role in roles.items() if role not in _NUMERIC}
    text |= {at for at, cell in enumerate(first) if cell and isnan(number_or_nan(cell))}
    text |= {at for at in roles if not first or not first[at].strip()}
    try:
        columns, rows = _read_tidy(path, header, text)
    except ValueError:  # blank cells, decimal commas, repeated headers and the like
        columns, rows = _read_untidy(path, header, sorted({*roles, *text}))
    table = BoxTable(path, header, columns, rows)
    _refuse_ambiguous_commas(table)
    return table


def find_header(path: Path, required: Sequence[str]) -> Header:
    """The first line that names boxes, images and the `required` roles. Titles may precede it."""
    layout = missing = ["image", *SIDES, *required]
    with path.open(encoding="utf-8-sig") as file:
        for number, line in enumerate(islice(file, _TITLE_LINES), start=1):
            for delimiter in _DELIMITERS:
                cells = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))
                names = plain_names(cells)
                roles, box_format = column_roles(names)
                present = {*roles, *(SIDES if box_format else ())}
                present |= {"image"} if "frame" in roles else set()
                missing = min(missing, [role for role in layout if role not in present], key=len)
                if not missing:
                    positions = {role: names.index(name) for role, name in roles.items()}
                    return Header(number, delimiter, cells, positions, box_format)
    raise PedlabError(
        f"its header must name the columns {','.join(layout)}, but lacks {','.join(missing)}"
    )


def _read_tidy(
    path: Path, header: Header, text: set[int]
) -> tuple[dict[int, np.ndarray | Coded], int]:
    numberings = {position: new_numbering() for position in text}
    numeric = set(header.positions.values()) - text
    # Columns that are not used are only counted.
    converters: dict[Any, Any] = {at: len for at in range(len(header.cells)) if at not in numeric}
    converters |= {at: numbering.__getitem__ for at, numbering in numberings.items()}
    with warnings.catch_warnings(action="ignore"):  # of a table without rows
        values = np.loadtxt(
            path,
            delimiter=header.delimiter,
            skiprows=header.line,
            comments=None,
            quotechar='"',
            converters=converters,
            encoding="utf-8-sig",
            ndmin=2,
        )
    if values.shape[1] != len(header.cells) or not header.cells[-1].strip():
        raise ValueError
    columns: dict[int, np.ndarray | Coded] = {at: values[:, at].copy() for at in numeric}
    for at, numbering in numberings.items():
        columns[at] = Coded(list(numbering), values[:, at].astype(np.int32)).respelled(_unquoted)
    return columns, len(values)


def _read_untidy(
    path: Path, header: Header, positions: list[int]
) -> tuple[dict[int, np.ndarray | Coded], int]:
    numberings = [(position, new_numbering()) for position in positions]
    cells = (each[row[at]] for _, row in data_rows(path, header) for at, each in numberings)
    codes = np.fromiter(cells, np.int32).reshape(-1, len(positions))
    return {
        at: Coded(list(numbering), column).respelled(str.strip)
        for (at, numbering), column in zip(numberings, codes.T, strict=True)
    }, len(codes)


def data_rows(path: Path, header: Header) -> Iterator[tuple[int, list[str]]]:
    """Each row that holds anything, with its line number."""
    names, width = plain_names(header.cells), header.width
    last = max(header.positions.values())
    with path.open(encoding="utf-8-sig") as file:
        lines = islice(file, header.line, None)
        reader = csv.reader(lines, delimiter=header.delimiter, skipinitialspace=True)
        for row in reader:
            line = header.line + reader.line_num
            if not "".join(row).strip():
                continue
            if len(row) <= last or "".join(row[width:]).strip():
                raise PedlabError(f"line {line} has {len(row)} fields, but the header has {width}")
            # Files joined end to end repeat their header.
            if row[last] != header.cells[last] or plain_names(row) != names:
                yield line, (row + [""] * width)[:width]


def _refuse_ambiguous_commas(table: BoxTable) -> None:
    columns = {role: table.text(role) for role in table.header.positions if role in _NUMERIC}
    cells = [cell for column in columns.values() for cell in column.values]
    commas = [cell for cell in cells if "," in cell]
    thousands = table.header.delimiter == "," and all(map(_THOUSANDS.fullmatch, commas))
    if commas and (thousands or any("." in cell for cell in cells)):
        reason = "has an ambiguous comma; use one decimal mark and no thousands marks"
        for role, column in columns.items():
            table.refuse(role, column.each(lambda cell: "," in cell), reason)


def _tells(column: Coded, asked: set[str]) -> bool:
    """Whether a column names people or a class that was asked for. One of ids is not read far."""
    return any(means_person(cell) or plain_class(cell) in asked for cell in column.values[:2000])


def _unquoted(cell: str) -> str:
    """A quote after a space is beyond NumPy."""
    cell = cell.strip()
    return cell[1:-1] if len(cell) > 1 and cell[0] == cell[-1] == '"' else cell


def _four_numbers(cell: str) -> list[float]:
    numbers = [number_or_nan(part) for part in re.split(r"[,;\s]+", cell.strip("[]() "))]
    return numbers if len(numbers) == 4 else [np.nan] * 4
