"""The figures that the papers print."""

import csv

from support.fingerprints import ROOT


def paper_figures(paper: str, row: str) -> dict[str, float]:
    with (ROOT / "config/papers.csv").open(encoding="utf-8", newline="") as file:
        lines = [
            line for line in csv.DictReader(file) if (line["paper"], line["row"]) == (paper, row)
        ]
    return {line["metric"]: float(line["value"]) for line in lines}
