"""Estimates as JSON keys and as aligned text."""

from collections.abc import Mapping, Sequence
from math import isnan
from typing import Any

from pedlab.evaluation.bootstrap import Estimate

FIGURE_SUFFIXES = (".png", ".pdf", ".svg")

Report = dict[str, Any]


def with_intervals(estimates: Mapping[str, Estimate]) -> Report:
    report: Report = {}
    for name, estimate in estimates.items():
        defined = not isnan(estimate.value)  # JSON has no NaN
        report[name] = estimate.value if defined else None
        report[f"{name}_interval"] = estimate.interval if defined else None
    return report


def show(report: Report, name: str, style: str, interval: str = " ({} to {})") -> str:
    if report.get(name) is None:
        return ""
    ends = (format(end, style) for end in report[f"{name}_interval"])
    return format(report[name], style) + interval.format(*ends)


def align(rows: Sequence[Sequence[object]]) -> list[str]:
    widths = [max(len(str(cell)) for cell in column) for column in zip(*rows, strict=True)]
    return ["  ".join(map(str.ljust, map(str, row), widths)).rstrip() for row in rows]


def caveat_lines(caveat: str) -> list[str]:
    return [f"Measured on {caveat}."] if caveat else []
