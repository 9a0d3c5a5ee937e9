"""The CSV behind each table and figure. Its `data` column holds the data set's caveat."""

from pathlib import Path

import pandas as pd

from pedlab.core.files import atomic_path
from pedlab.formats.csv_writer import FORMULA_STARTS

RESULT_NUMBERS = (
    *("paper", "measured", "low", "high", "seeds", "seed_low", "seed_high"),
    *("difference", "difference_low", "difference_high"),
)
_NUMBERS = (
    *RESULT_NUMBERS,
    *("score", "fppi", "miss_rate", "lamr"),
    *("bin", "detections", "probability", "precision"),
)


def write_tidy(frame: pd.DataFrame, path: Path) -> None:
    """Write a CSV with six significant digits, whose text no spreadsheet evaluates."""
    with atomic_path(path) as partial:
        frame.map(_protect).to_csv(partial, index=False, float_format="%.6g", lineterminator="\n")


def read_tidy(path: Path) -> pd.DataFrame:
    """Columns other than measurements stay text, so that a detector may be called NA or 007."""
    frame = pd.read_csv(path, dtype=str, keep_default_na=False)
    for column in frame:
        cells = frame[column]
        frame[column] = pd.to_numeric(cells) if column in _NUMBERS else cells.str.removeprefix("'")
    return frame


def caveat_of(frame: pd.DataFrame) -> str:
    return "; ".join(caveat for caveat in frame["data"].dropna().unique() if caveat)


def _protect(cell: object) -> object:
    """An apostrophe stops a spreadsheet from evaluating a label such as "+ splicing"."""
    return f"'{cell}" if isinstance(cell, str) and cell.startswith((*FORMULA_STARTS, "'")) else cell
