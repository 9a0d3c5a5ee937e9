"""What `pedlab evaluate` prints, and its table and plot."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import pandas as pd

from pedlab.commands.reports import Report, align, caveat_lines, circumstance_rows, show
from pedlab.evaluation.bootstrap import Estimate
from pedlab.evaluation.matching import Matches
from pedlab.evaluation.miss_rate import miss_rate_curve
from pedlab.evaluation.summary import LABELS

AVERAGE_PRECISIONS = ("ap", "ap50", "ap75")

_PERCENTAGES = ("lamr", *AVERAGE_PRECISIONS)
_TABLE_FACTS = ("split", "matching", "images", "pedestrians", "detections")


class Score(NamedTuple):
    """One detector under one set-up."""

    report: Report
    detections: pd.DataFrame
    matches: Matches
    estimates: dict[str, Estimate]


def as_text(reports: Sequence[Report]) -> list[str]:
    """The figures, what they were measured on, and what a reader must know."""
    notes = list(dict.fromkeys(note for report in reports for note in report["notes"]))
    if any(report["highest_fppi"] < 1 for report in reports):
        which = "The curve ends before 1 FPPI, so" if len(reports) == 1 else "Below 1 FPPI,"
        notes.insert(0, f"{which} a score cut-off may have raised the LAMR.")
    figures = _tabulate(reports) if len(reports) > 1 else _describe(reports[0])
    return [
        *figures,
        "",
        *align(circumstance_rows(reports)),
        *notes,
        *caveat_lines(reports[0]["caveat"]),
    ]


def write_table(scores: Sequence[Score], path: Path) -> None:
    """A row for each metric. CSV has the circumstances as columns, and the others as notes."""
    from pedlab.reporting import tables  # slow to import

    reports = [score.report for score in scores]
    labels = LABELS | {name: f"{LABELS[name]} (%)" for name in _PERCENTAGES}
    minus = f"minus {reports[0]['detector']} (points)"
    labels |= {f"{name}_difference": f"{LABELS[name]} {minus}" for name in _PERCENTAGES}
    rows = [
        {"setup": report["setup"], "detector": report["detector"], "metric": labels[name]}
        | tables.result(each, report["caveat"], scale=100 if _is_percentage(name) else 1)
        | (_facts(report) if path.suffix == ".csv" else {})
        for report, _, _, estimates in scores
        for name, each in estimates.items()
    ]
    if path.suffix == ".csv":
        tables.write_table(pd.DataFrame(rows), path)
    else:
        sheet = tables.lay_out(pd.DataFrame(rows))
        notes = [f"{label}: {text}." for label, text in circumstance_rows(reports)]
        replace(sheet, notes=[*notes, *sheet.notes]).write(path)


def plot(scores: Sequence[Score], path: Path) -> None:
    """Each detector's miss rate against false positives per image."""
    from pedlab.reporting.miss_rate_plot import plot_miss_rates  # matplotlib is slow to import

    curves = [
        miss_rate_curve(matches).assign(
            detector=report["detector"], lamr=report["lamr"], data=report["caveat"]
        )
        for report, _, matches, _ in scores
    ]
    plot_miss_rates(pd.concat(curves), path)


def _is_percentage(name: str) -> bool:
    return name.removesuffix("_difference") in _PERCENTAGES


def _facts(report: Report) -> Report:
    dropped = report["dropped"]["annotations"] | report["dropped"]["detections"]
    return {name: report[name] for name in _TABLE_FACTS} | {
        "classes": " and ".join(report["classes"]),
        "detection_classes": " and ".join(report["detection_classes"]),
        "dropped": ", ".join(f"{count} {what}" for what, count in dropped.items()),
    }


def _describe(report: Report) -> list[str]:
    interval = "  (95% interval {} to {})"
    rows = [
        (label, show(report, name, ".2%" if _is_percentage(name) else ".3f", interval))
        for name, label in LABELS.items()
        if report.get(name) is not None
    ]
    rows += [(name.capitalize(), report[name]) for name in ("images", "pedestrians", "detections")]
    return align([*rows, ("Highest FPPI", f"{report['highest_fppi']:.3g}")])


def _tabulate(reports: Sequence[Report]) -> list[str]:
    paired = f"{reports[0]['detector']}, paired"
    miss_rates = {
        "Set-up": [report["setup"] for report in reports],
        "Detector": [report["detector"] for report in reports],
        "Pedestrians": [str(report["pedestrians"]) for report in reports],
        "LAMR (95% interval)": [show(report, "lamr", ".2%") for report in reports],
        f"Minus {paired}": [show(report, "lamr_difference", "+.2%") for report in reports],
        "Highest FPPI": [f"{report['highest_fppi']:.3g}" for report in reports],
    }
    detectors = {report["detector"]: report for report in reports if "ap" in report}
    precisions = {
        "Detector": list(detectors),
        **{LABELS[n]: [show(r, n, ".2%") for r in detectors.values()] for n in AVERAGE_PRECISIONS},
        f"AP minus {paired}": [show(r, "ap_difference", "+.2%") for r in detectors.values()],
    }
    return [*_columns(miss_rates), "", *_columns(precisions)]


def _columns(columns: dict[str, list[str]]) -> list[str]:
    filled = [(heading, *cells) for heading, cells in columns.items() if any(cells)]
    return align(list(zip(*filled, strict=True)))
