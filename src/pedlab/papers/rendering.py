"""Any tidy table in the layout that suits it, which its key columns tell."""

from pathlib import Path

import pandas as pd

from pedlab.papers.fairtrain.layouts import LAYOUTS as FAIRTRAIN
from pedlab.papers.introspective.layouts import LAYOUTS as INTROSPECTIVE
from pedlab.reporting.cells import keys_of
from pedlab.reporting.layouts import LAYOUTS, Layout, listing
from pedlab.reporting.tables import lay_out
from pedlab.reporting.tidy import read_tidy


def layout_of(table: pd.DataFrame) -> Layout:
    """A paper's table keeps the paper's shape. A table of unknown columns is listed row for row."""
    keys = {*keys_of(table)} - {"note", "parent"}
    layouts = (LAYOUTS | FAIRTRAIN | INTROSPECTIVE).items()
    return next((layout for known, layout in layouts if {*known} == keys and len(table)), listing)


def render(csv: Path, *paths: Path, notice: str = "") -> None:
    """Write a tidy CSV with `measured` and `data` to each .md, .tex or .html path."""
    table = read_tidy(csv)
    sheet = lay_out(table, layout_of(table), notice)
    for path in paths:
        sheet.write(path)
