"""The figures that the papers print, all of which are in `config/papers.csv`."""

import csv

from pedlab_recipes.files import PACKAGE


def paper_figures(paper: str) -> dict[str, dict[str, float]]:
    """By row, then by metric."""
    rows: dict[str, dict[str, float]] = {}
    with (PACKAGE / "defaults/papers.csv").open(encoding="utf-8", newline="") as file:
        for line in csv.DictReader(file):
            if line["paper"] == paper:
                rows.setdefault(line["row"], {})[line["metric"]] = float(line["value"])
    return rows
