"""Result tables: key columns, then `paper, measured, low, high, data`, in every format."""

from dataclasses import replace
from pathlib import Path

import pandas as pd

from pedlab.evaluation.bootstrap import Estimate
from pedlab.reporting.cells import as_text
from pedlab.reporting.layouts import Layout, listing
from pedlab.reporting.seeds import Repeated
from pedlab.reporting.sheets import Sheet
from pedlab.reporting.tidy import caveat_of, write_tidy

_RESULT_COLUMNS = ["paper", "measured", "low", "high", "data"]
_SEED_COLUMNS = ["seeds", "seed_low", "seed_high"]


def result(
    estimate: Estimate, caveat: str, paper: float | None = None, scale: float = 1
) -> dict[str, object]:
    """A row's result columns. `scale` is 100 for percent; `paper` is taken as it is."""
    figures = (scale * figure for figure in (estimate.value, *estimate.interval))
    row: dict[str, object] = dict(zip(_RESULT_COLUMNS, (paper, *figures, caveat), strict=True))
    if isinstance(estimate, Repeated) and len(values := scale * estimate.by_seed) > 1:
        row |= zip(_SEED_COLUMNS, (len(values), values.min(), values.max()), strict=True)
    return row


def lay_out(table: pd.DataFrame, layout: Layout = listing, notice: str = "") -> Sheet:
    """A tidy table for reading, with its data's caveat as the last note.

    >>> table = pd.DataFrame({"detector": ["mine"], "measured": [12.5], "data": ["my scenes"]})
    >>> print(lay_out(table).to_markdown(), end="")
    | Detector   |   Measured |
    |:-----------|-----------:|
    | mine       |       12.5 |
    <BLANKLINE>
    Measured on my scenes.
    """
    sheet, caveat = layout(as_text(table)), caveat_of(table)
    caveats = [f"Measured on {caveat}."] if caveat else []
    return replace(sheet, notes=[*sheet.notes, *caveats], notice=notice)


def write_table(table: pd.DataFrame, path: Path) -> None:
    """Write a tidy table row for row, as CSV, Markdown, LaTeX or HTML, by the suffix."""
    if path.suffix == ".csv":
        write_tidy(table.astype({"paper": float}), path)
    else:
        lay_out(table).write(path)
