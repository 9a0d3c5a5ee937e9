"""Reading `image,x,y,w,h,score[,probability]`, as programs and spreadsheets save it."""

import csv
import re
from collections.abc import Sequence
from itertools import islice
from pathlib import Path
from typing import TextIO

import numpy as np
import pandas as pd

from pedlab.datasets.scenes import Scene
from pedlab.errors import PedlabError
from pedlab.formats.csv_writer import COLUMNS
from pedlab.formats.image_names import scene_names

MAX_FILE_BYTES = 500_000_000

_REQUIRED = COLUMNS[:-1]
_DELIMITERS = ",;\t| "
_TITLE_LINES = 50
_THOUSANDS = re.compile(r"[-+]?[1-9]\d{0,2},\d{3}")


def read_detections(path: Path, scenes: Sequence[Scene] | None = None) -> pd.DataFrame:
    """Read and check a file. Given scenes, `image` becomes the name of the scene that it means."""
    try:
        if path.stat().st_size > MAX_FILE_BYTES:
            raise PedlabError(f"it is over the limit of {MAX_FILE_BYTES // 10**6} MB")
        with path.open(encoding="utf-8-sig") as file:
            detections = _parse(file)
        if scenes is not None:
            names = scene_names(detections["image"].unique(), scenes)
            detections["image"] = detections["image"].map(names)
    except UnicodeDecodeError as error:
        raise PedlabError(f"{path} is not UTF-8 text; save it as 'CSV UTF-8'") from error
    except OSError as error:
        raise PedlabError(f"cannot read {path}: {error.strerror}") from error
    except (PedlabError, csv.Error) as error:
        raise PedlabError(f"{path}: {error}") from error
    return detections.reset_index(drop=True)


def _parse(file: TextIO) -> pd.DataFrame:
    header_line, delimiter, header = _find_header(file)
    cells = _read_cells(file, header_line, delimiter, header)
    if "probability" in cells and len(cells) and (cells["probability"] == "").all():
        del cells["probability"]
    _refuse(cells[["image"]], cells[["image"]] == "", "names no image")
    text = cells.drop(columns="image")
    numbers = _numbers(text, delimiter)
    _refuse(text, ~np.isfinite(numbers), "is not a finite number")
    _refuse(text, numbers[["w", "h"]] < 0, "is a negative size")
    probability = numbers.filter(["probability"])
    _refuse(text, (probability < 0) | (probability > 1), "is not between 0 and 1")
    return pd.concat([cells["image"], numbers], axis=1)


def _find_header(file: TextIO) -> tuple[int, str, list[str]]:
    """Consume any title lines and the header; give its line number, delimiter and names."""
    missing = list(_REQUIRED)
    for number, line in enumerate(islice(file, _TITLE_LINES), start=1):
        for delimiter in _DELIMITERS:
            header = _names(next(csv.reader([line], delimiter=delimiter, skipinitialspace=True)))
            missing = min(missing, [name for name in _REQUIRED if name not in header], key=len)
            if not missing:
                return number, delimiter, header
    raise PedlabError(
        f"its header must name the columns {','.join(_REQUIRED)}, but lacks {','.join(missing)}"
    )


def _names(row: list[str]) -> list[str]:
    return [cell.strip(" #\t\xa0\ufeff").lower() for cell in row]


def _read_cells(file: TextIO, header_line: int, delimiter: str, header: list[str]) -> pd.DataFrame:
    """The text under our columns, indexed by line number."""
    columns = [name for name in COLUMNS if name in header]
    if repeated := [name for name in columns if header.count(name) > 1]:
        raise PedlabError(f"it has more than one column {repeated[0]}")
    positions = [header.index(name) for name in columns]
    width = max(position for position, name in enumerate(header) if name) + 1
    rows = {}
    reader = csv.reader(file, delimiter=delimiter, skipinitialspace=True)
    for row in reader:
        line = header_line + reader.line_num
        # Files joined end to end repeat their header.
        if not "".join(row).strip() or (_names(row[:1]) == header[:1] and _names(row) == header):
            continue
        if len(row) <= max(positions) or "".join(row[width:]).strip():
            raise PedlabError(f"line {line} has {len(row)} fields, but the header has {width}")
        rows[line] = [row[position].strip() for position in positions]
    return pd.DataFrame(list(rows.values()), index=list(rows), columns=columns, dtype=object)


def _numbers(text: pd.DataFrame, delimiter: str) -> pd.DataFrame:
    try:
        return text.astype(float)
    except ValueError:
        comma = text.map(lambda cell: "," in cell)
    if text.map(lambda cell: "." in cell).any(axis=None) or (
        delimiter == "," and (text.map(_THOUSANDS.fullmatch).notna() == comma).all(axis=None)
    ):
        _refuse(text, comma, "has an ambiguous comma; use one decimal mark and no thousands marks")
    return text.map(_number_or_nan)


def _number_or_nan(cell: str) -> float:
    try:
        return float(cell.replace(",", ".").replace("\N{MINUS SIGN}", "-"))
    except ValueError:
        return np.nan


def _refuse(text: pd.DataFrame, wrong: pd.DataFrame, reason: str) -> None:
    if wrong.any(axis=None):
        row, column = np.argwhere(wrong.to_numpy())[0]
        line, name = wrong.index[row], wrong.columns[column]
        raise PedlabError(f"line {line}: {name} = {text.at[line, name]!r} {reason}")
