"""`pedlab evaluate`: any detector's boxes against a data set's annotations."""

import json
import os
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import pandas as pd

from pedlab.commands.reports import (
    FIGURE_SUFFIXES,
    Report,
    caveat_lines,
    circumstance_rows,
    circumstances,
    with_intervals,
)
from pedlab.commands.score_reports import AVERAGE_PRECISIONS, Score, as_text, plot, write_table
from pedlab.commands.sources import Sources, check_output, parse_factor
from pedlab.core.errors import PedlabError
from pedlab.core.files import keeping_inputs
from pedlab.core.scenes import Dataset
from pedlab.evaluation.miss_rate import highest_fppi
from pedlab.evaluation.scoring import average_precisions, scale_heights, score_detections
from pedlab.formats.results import Results


@dataclass(frozen=True)
class Outputs:
    """What to write, and how to print."""

    table: Path | None = None
    plot: Path | None = None
    errors: Path | None = None
    as_json: bool = False


def run(
    location: Path,
    paths: Sequence[Path],
    sources: Sources,
    setups: Sequence[str] | None,
    height_scales: Sequence[str],
    outputs: Outputs,
) -> None:
    """Score each detector under each set-up. None stands for all set-ups."""
    check_output("--table", outputs.table, (".csv", ".md", ".tex"))
    check_output("--plot", outputs.plot, FIGURE_SUFFIXES)
    check_output("--errors", outputs.errors, (".html",))
    named = _named(paths)
    scales = _scales(height_scales, list(named))
    files = {"--table": outputs.table, "--plot": outputs.plot, "--errors": outputs.errors}
    with keeping_inputs(files, [location, *paths]):
        datasets = list(sources.test_sets(location, setups).values())
        if len(datasets) > 1 and (outputs.plot or outputs.errors):
            raise PedlabError("--plot and --errors show one set-up; name it with --setup")
        everybody = datasets[0].everybody
        if not any(len(scene.people) for dataset in datasets for scene in dataset.test):
            raise PedlabError(f"{location} holds no people to score, so there is no miss rate")
        results = {}
        for name, path in named.items():
            read = sources.results(path, everybody)
            results[name] = replace(read, table=scale_heights(read.table, scales[name]))
        scores = list(_compare(datasets, results))
        if outputs.errors:
            _explain(outputs.errors, datasets[0], scores)
        if outputs.table:
            write_table(scores, outputs.table)
        if outputs.plot:
            plot(scores, outputs.plot)
    reports = [score.report for score in scores]
    if outputs.as_json:
        print(json.dumps(reports if len(reports) > 1 else reports[0], indent=2))
    else:
        print(*as_text(reports), sep="\n")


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


def _compare(datasets: Sequence[Dataset], results: Mapping[str, Results]) -> Iterator[Score]:
    """Average precision knows no set-ups, so it is that on everybody."""
    everybody = datasets[0].everybody
    precisions = {
        name: average_precisions(everybody, each.table) if datasets[0].unfiltered else {}
        for name, each in results.items()
    }
    for dataset in datasets:
        baseline = None
        for detector, everything in results.items():
            within = everything.within(dataset)
            evaluation = score_detections(dataset, within.table, ap=not dataset.unfiltered)
            estimates = evaluation.estimates and evaluation.estimates | precisions[detector]
            if baseline:
                compared = ("lamr", *AVERAGE_PRECISIONS)
                estimates |= {f"{n}_difference": estimates[n] - baseline[n] for n in compared}
            baseline = baseline or estimates
            report = {
                "detector": detector,
                **circumstances(dataset, within),
                "highest_fppi": highest_fppi(evaluation.matches),
                "lamr": None,
                **with_intervals(estimates),
                "notes": [*evaluation.notes, *_notes(dataset, detector, within.table)],
            }
            yield Score(report, within.table, evaluation.matches, estimates)


def _notes(dataset: Dataset, detector: str, detections: pd.DataFrame) -> Iterator[str]:
    if dataset.unfiltered:
        yield "AP counts everybody in every image, whatever the set-up."
    sized = "image_width" in detections or all(scene.size for scene in dataset.test)
    if dataset.rules.clip and not sized:
        yield (
            f"Not the official figure for {detector}: boxes are not clipped where the image's size "
            "is unknown. Put the images beside the annotations, or give results as JSON lines."
        )
    if len(detections) > 1 and np.ptp(detections["score"].to_numpy()) == 0:
        yield f"All scores of {detector} are equal, so the order of its rows shapes the curve."


def _explain(page: Path, dataset: Dataset, scores: Sequence[Score]) -> None:
    from pedlab.commands.errors import explain  # slow to import

    reports: list[Report] = [score.report for score in scores]
    found = {score.report["detector"]: (score.detections, score.matches) for score in scores}
    notes = [f"{label}: {text}" for label, text in circumstance_rows(reports)]
    errors = explain(page, dataset.test, found, notes=notes + caveat_lines(dataset.caveat))
    for report in reports:
        report["errors"] = errors[report["detector"]]
