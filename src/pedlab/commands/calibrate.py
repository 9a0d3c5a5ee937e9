"""`pedlab calibrate`: probabilities for any detector's scores."""

import json
import sys
from contextlib import AbstractContextManager
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from pedlab.calibration.calibration import Calibration, most_uncertain
from pedlab.calibration.calibration_set import CalibrationSet
from pedlab.commands.calibration_reports import as_text, plot, report_on, try_methods
from pedlab.commands.reports import FIGURE_SUFFIXES, circumstances
from pedlab.commands.sources import Sources, check_output, check_saved, parse_factor
from pedlab.core.errors import PedlabError
from pedlab.core.files import keeping_inputs
from pedlab.formats.csv_writer import COLUMNS, Found, print_detections, write_detections
from pedlab.formats.rescored import check_rescored, write_rescored
from pedlab.formats.result_files import recognise_results
from pedlab.formats.result_writers import check_destination
from pedlab.storage import load, save


@dataclass(frozen=True)
class Outputs:
    """What to write, and what to print."""

    out: Path | None
    uncertain: int | None
    save: Path | None = None
    plot: Path | None = None
    as_json: bool = False

    def keeping(self, *inputs: Path) -> AbstractContextManager[None]:
        return keeping_inputs({"--out": self.out, "--save": self.save, "--plot": self.plot}, inputs)


def fit(
    location: Path,
    path: Path,
    sources: Sources,
    setup: str | None,
    height_scale: str,
    method: str,
    max_missed: float | None,
    outputs: Outputs,
) -> None:
    """Fit one method on the scenes that `evaluate` would score, and report on all methods."""
    _check_outputs_of_fitting(outputs)
    with outputs.keeping(location, path):
        (dataset,) = sources.test_sets(location, [setup] if setup else []).values()
        results = sources.results(path, dataset.everybody)
        scored = results.within(dataset)
        examples = CalibrationSet.of(dataset, scored.table, parse_factor(height_scale))
        calibration = examples.fit(method, max_missed)
        trials = try_methods(examples)
        report = circumstances(dataset, scored) | report_on(method, trials, calibration, max_missed)
        wanted = outputs.out or outputs.uncertain
        calibrated = _with_probabilities(results.table[: None if wanted else 0], calibration)
        if outputs.save:
            save(calibration, outputs.save)
        if outputs.out:
            write_detections(outputs.out, _rows(calibrated[_stays(calibrated, calibration)]))
        if outputs.plot:
            plot(trials, dataset.caveat, outputs.plot)
    doubtful = _doubtful(calibrated, outputs.uncertain or 0)
    if outputs.as_json:
        print(json.dumps(report | {"uncertain": doubtful.to_dict("records")}, indent=2))
    else:
        print(*as_text(report), sep="\n")
        if outputs.uncertain:
            print("\nMost uncertain:")
            print_detections(sys.stdout, _rows(doubtful))


def apply(saved: Path, images: Path | None, path: Path, sources: Sources, outputs: Outputs) -> None:
    """Write a copy of the detections with probabilities or, for a .csv `--out`, a table of them."""
    out, kind = outputs.out, sources.detections_format or recognise_results(path)
    as_table = out is None or (kind != "csv" and out.suffix.lower() == ".csv")
    if out and as_table:
        check_destination(out, "csv")
    elif out:
        check_rescored(out, path, kind)
    with outputs.keeping(saved, path):
        calibration = load(saved, Calibration)
        results = sources.unmatched(path, images)
        calibrated = _with_probabilities(results.table, calibration)
        for what, count in results.dropped.items():
            print(f"pedlab: no probability for {count} {what}", file=sys.stderr)
        stays = _stays(calibrated, calibration)
        if out and as_table:
            write_detections(out, _rows(calibrated[stays]))
        elif out:
            write_rescored(out, path, results, calibrated["probability"].to_numpy(), stays)
    if outputs.uncertain:
        print_detections(sys.stdout, _rows(_doubtful(calibrated, outputs.uncertain)))
    elif not out:
        print_detections(sys.stdout, _rows(calibrated[stays]))


def _check_outputs_of_fitting(outputs: Outputs) -> None:
    check_saved("--save", outputs.save, Calibration)
    check_output("--plot", outputs.plot, FIGURE_SUFFIXES)
    if outputs.out and outputs.out.suffix.lower() != ".csv":
        raise PedlabError(
            "--out takes a .csv file; for the input's format, --save and then --apply"
        )
    if outputs.out:
        check_destination(outputs.out, "csv")


def _with_probabilities(detections: pd.DataFrame, calibration: Calibration) -> pd.DataFrame:
    probability = calibration.predict_proba(detections["score"], detections["h"])
    return detections.assign(probability=probability)[list(COLUMNS)]


def _stays(detections: pd.DataFrame, calibration: Calibration) -> np.ndarray:
    if calibration.min_score is None:
        return np.ones(len(detections), bool)
    stays = detections["score"].to_numpy() >= calibration.min_score
    print(f"pedlab: the threshold keeps {stays.sum()} of {len(stays)} rows", file=sys.stderr)
    return stays


def _doubtful(detections: pd.DataFrame, count: int) -> pd.DataFrame:
    return detections.iloc[most_uncertain(detections["probability"].to_numpy(), count)]


def _rows(detections: pd.DataFrame) -> Found:
    codes, names = detections["image"].factorize()
    records = np.asarray(detections.drop(columns="image").to_records(index=False))
    starts = np.flatnonzero(np.diff(codes, prepend=-1))
    return zip(np.asarray(names)[codes[starts]], np.split(records, starts[1:]), strict=False)
