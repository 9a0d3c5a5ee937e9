"""The figures that the papers print."""

import csv

from support.fingerprints import ROOT
from support.job import Job


def paper_rows(paper: str) -> dict[str, dict[str, float]]:
    """By row, then by metric."""
    rows: dict[str, dict[str, float]] = {}
    with (ROOT / "config/papers.csv").open(encoding="utf-8", newline="") as file:
        for line in csv.DictReader(file):
            if line["paper"] == paper:
                rows.setdefault(line["row"], {})[line["metric"]] = float(line["value"])
    return rows


def paper_figures(job: Job, paper: str, row: str) -> dict[str, float]:
    """None beside results on a data set other than the papers' own."""
    return paper_rows(paper).get(row, {}) if job.dataset.name == "INRIA" else {}
