"""`pedlab evaluate`: any detector's boxes against a data set's annotations."""

import json
import os
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from pedlab.commands.reports import (
    FIGURE_SUFFIXES,
    Report,
    align,
    caveat_lines,
    show,
    with_intervals,
)
from pedlab.commands.sources import Sources, check_output, parse_factor
from pedlab.core.errors import PedlabError
from pedlab.core.scenes import Dataset
from pedlab.evaluation.bootstrap import Estimate
from pedlab.evaluation.matching import Matches
from pedlab.evaluation.miss_rate import REFERENCE_FPPI, highest_fppi, miss_rate_curve
from pedlab.evaluation.scoring import match_test, scale_heights
from pedlab.evaluation.summary import LABELS, summarise
from pedlab.reporting.tables import result, write_table


@dataclass(frozen=True, eq=False)
class _Score:
    detector: str
    setup: str
    caveat: str
    detections: int
    matches: Matches
    estimates: dict[str, Estimate]

    def report(self) -> Report:
        return {
            "detector": self.detector,
            "setup": self.setup,
            "caveat": self.caveat,
            "images": len(self.matches.people),
            "pedestrians": int(self.matches.people.sum()),
            "detections": self.detections,
            "highest_fppi": highest_fppi(self.matches),
            "lamr": None,
            **with_intervals(self.estimates),
        }


def run(
    location: Path,
    paths: Sequence[Path],
    sources: Sources,
    setups: Sequence[str] | None,
    height_scales: Sequence[str],
    table: Path | None,
    plot: Path | None,
    as_json: bool,
) -> None:
    check_output("--table", table, (".csv", ".md", ".tex"), [location, *paths])
    check_output("--plot", plot, FIGURE_SUFFIXES, [])
    if plot and (setups is None or len(setups) > 1):
        raise PedlabError("--plot draws one set-up; name it with --setup")
    named = _named(paths)
    scales = _scales(height_scales, list(named))
    datasets = sources.test_sets(location, setups)
    first = next(iter(datasets.values()))
    detections = {
        name: scale_heights(sources.detections(path, first), scales[name])
        for name, path in named.items()
    }
    scores = [score for setup in datasets.items() for score in _compare(*setup, detections)]
    if not any(score.estimates for score in scores):
        raise PedlabError(f"{location} holds no people to score, so there is no miss rate")
    if table:
        _write_table(scores, table)
    if plot:
        _plot(scores, plot)
    reports = [score.report() for score in scores]
    if as_json:
        print(json.dumps(reports if len(reports) > 1 else reports[0], indent=2))
    else:
        lines = _tabulate(reports) if len(reports) > 1 else _describe(reports[0])
        print(*lines, *_notes(reports), sep="\n")


def _named(paths: Sequence[Path]) -> dict[str, Path]:
    """By stem, or by as much of the path as tells them apart."""
    whole = [Path(os.path.normpath(path.absolute())) for path in paths]
    names = [path.name if path.is_dir() else path.stem for path in whole]
    if len(set(whole)) < len(whole):
        raise PedlabError("the same detections are given twice")
    if len(set(names)) < len(names):
        names = [path.relative_to(os.path.commonpath(whole)).as_posix() for path in whole]
    return dict(zip(names, paths, strict=True))


def _scales(options: Sequence[str], detectors: Sequence[str]) -> dict[str, float]:
    scales = {}
    for option in options:
        name, _, factor = option.rpartition("=")
        if name in scales or name not in ("", *detectors):
            raise PedlabError(
                f"give --height-scale once for all, or as NAME=FACTOR once for each of "
                f"{', '.join(detectors)} that needs it"
            )
        scales[name] = parse_factor(factor)
    return {name: scales.get(name, scales.get("", 1.0)) for name in detectors}


def _compare(
    setup: str, dataset: Dataset, detections: Mapping[str, pd.DataFrame]
) -> Iterator[_Score]:
    baseline = None
    for detector, rows in detections.items():
        matches = match_test(dataset, rows)
        estimates = summarise(matches) if matches.people.any() else {}
        if baseline:
            estimates["lamr_difference"] = estimates["lamr"] - baseline
        baseline = baseline or estimates.get("lamr")
        yield _Score(detector, setup, dataset.caveat, len(rows), matches, estimates)


def _describe(report: Report) -> list[str]:
    interval = "  (95% interval {} to {})"
    rows = [
        (label, show(report, name, ".2%" if name == "lamr" else ".3f", interval))
        for name, label in LABELS.items()
        if report.get(name) is not None
    ]
    rows += [(name.capitalize(), report[name]) for name in ("images", "pedestrians", "detections")]
    return align([*rows, ("Highest FPPI", f"{report['highest_fppi']:.3g}")])


def _tabulate(reports: Sequence[Report]) -> list[str]:
    columns = {
        "Set-up": [report["setup"] for report in reports],
        "Detector": [report["detector"] for report in reports],
        "Pedestrians": [str(report["pedestrians"]) for report in reports],
        "LAMR (95% interval)": [show(report, "lamr", ".2%") for report in reports],
        f"Minus {reports[0]['detector']}, paired": [
            show(report, "lamr_difference", "+.2%") for report in reports
        ],
        "Highest FPPI": [f"{report['highest_fppi']:.3g}" for report in reports],
    }
    filled = [(heading, *cells) for heading, cells in columns.items() if any(cells)]
    return align(list(zip(*filled, strict=True)))


def _notes(reports: Sequence[Report]) -> list[str]:
    notes = []
    if any(report["highest_fppi"] < REFERENCE_FPPI[-1] for report in reports):
        which = "The curve ends before 1 FPPI, so" if len(reports) == 1 else "Below 1 FPPI,"
        notes.append(f"{which} a score cut-off may have raised the LAMR.")
    return notes + caveat_lines(reports[0]["caveat"])


def _write_table(scores: Sequence[_Score], path: Path) -> None:
    labels = {"lamr": "LAMR (%)", "lamr_difference": f"LAMR minus {scores[0].detector} (points)"}
    rows = [
        {"setup": score.setup, "detector": score.detector, "metric": (LABELS | labels)[name]}
        | result(estimate, score.caveat, scale=100 if name in labels else 1)
        for score in scores
        for name, estimate in score.estimates.items()
    ]
    write_table(pd.DataFrame(rows), path)


def _plot(scores: Sequence[_Score], path: Path) -> None:
    from pedlab.reporting.miss_rate_plot import plot_miss_rates  # matplotlib is slow to import

    curves = [
        miss_rate_curve(score.matches).assign(
            detector=score.detector, lamr=score.estimates["lamr"].value, data=score.caveat
        )
        for score in scores
    ]
    plot_miss_rates(pd.concat(curves), path)
