"""`pedlab calibrate`: probabilities for any detector's scores."""

import json
import sys
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import pandas as pd

from pedlab.calibration.calibration import METHODS, Calibration, most_uncertain
from pedlab.calibration.calibration_set import FOLDS, CalibrationSet
from pedlab.commands.reports import (
    FIGURE_SUFFIXES,
    Report,
    align,
    caveat_lines,
    show,
    with_intervals,
)
from pedlab.commands.sources import Sources, check_output, parse_factor
from pedlab.core.files import keeping_inputs
from pedlab.evaluation.bootstrap import estimate
from pedlab.evaluation.matching import Matches
from pedlab.evaluation.probabilities import brier_score, calibration_error, reliability_bins
from pedlab.formats.csv_writer import Found, print_detections, write_detections
from pedlab.storage import load, save

_METRICS = {"brier": brier_score, "calibration_error": calibration_error}


@dataclass(frozen=True)
class Outputs:
    out: Path | None
    uncertain: int | None
    save: Path | None = None
    plot: Path | None = None
    as_json: bool = False

    def check(self, inputs: Sequence[Path]) -> None:
        check_output("--out", self.out, (".csv",))
        check_output("--save", self.save, (".h5", ".hdf5"))
        check_output("--plot", self.plot, FIGURE_SUFFIXES)
        with keeping_inputs({"--out": self.out, "--save": self.save, "--plot": self.plot}, inputs):
            pass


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
    outputs.check([location, path])
    (dataset,) = sources.test_sets(location, [setup] if setup else []).values()
    given = sources.results(path, dataset).table
    examples = CalibrationSet.of(dataset, given, parse_factor(height_scale))
    calibration, matches = examples.fit(method, max_missed), examples.matches
    trials = {name: examples.cross_validate(name) for name in METHODS}
    if matches.probability is not None:
        trials["as given"] = matches
    elif examples.on_logit:
        trials["as given"] = replace(matches, probability=matches.score)

    report = _report(method, trials, calibration, max_missed) | {"caveat": dataset.caveat}
    calibrated = _with_probabilities(given, calibration)
    doubtful = _doubtful(calibrated, outputs.uncertain or 0)
    if outputs.save:
        save(calibration, outputs.save)
    if outputs.out:
        write_detections(outputs.out, _rows(_kept(calibrated, calibration)))
    if outputs.plot:
        _plot(trials, dataset.caveat, outputs.plot)
    if outputs.as_json:
        print(json.dumps(report | {"uncertain": doubtful.to_dict("records")}, indent=2))
    else:
        print(*_describe(report), sep="\n")
        if outputs.uncertain:
            print("\nMost uncertain:")
            print_detections(sys.stdout, _rows(doubtful))


def apply(saved: Path, images: Path | None, path: Path, sources: Sources, outputs: Outputs) -> None:
    outputs.check([path])
    calibration = load(saved, Calibration)
    given = sources.unmatched(path, images).table
    calibrated = _with_probabilities(given, calibration)
    if outputs.out:
        write_detections(outputs.out, _rows(_kept(calibrated, calibration)))
    if outputs.uncertain:
        print_detections(sys.stdout, _rows(_doubtful(calibrated, outputs.uncertain)))
    elif not outputs.out:
        print_detections(sys.stdout, _rows(_kept(calibrated, calibration)))


def _with_probabilities(detections: pd.DataFrame, calibration: Calibration) -> pd.DataFrame:
    scores, heights = detections[["score", "h"]].to_numpy(float).T
    return detections.assign(probability=calibration.predict_proba(scores, heights))


def _kept(detections: pd.DataFrame, calibration: Calibration) -> pd.DataFrame:
    if calibration.min_score is None:
        return detections
    kept = detections[detections["score"] >= calibration.min_score]
    print(f"pedlab: the threshold keeps {len(kept)} of {len(detections)} rows", file=sys.stderr)
    return kept


def _doubtful(detections: pd.DataFrame, count: int) -> pd.DataFrame:
    return detections.iloc[most_uncertain(detections["probability"].to_numpy(), count)]


def _rows(detections: pd.DataFrame) -> Found:
    images, records = detections["image"].to_numpy(), detections.to_records(index=False)
    starts = np.flatnonzero(np.append(True, images[1:] != images[:-1]))[: len(images)]
    return zip(images[starts], np.split(np.asarray(records), starts[1:]), strict=False)


def _report(
    method: str, trials: Mapping[str, Matches], calibration: Calibration, max_missed: float | None
) -> Report:
    methods = {
        name: with_intervals({key: estimate(metric, trial) for key, metric in _METRICS.items()})
        for name, trial in trials.items()
    }
    matches = trials[method]
    report = {
        "method": method,
        "on_logit": calibration.on_logit,
        "images": len(matches.people),
        "pedestrians": int(matches.people.sum()),
        "detections": len(matches.hit),
        **methods[method],
        "methods": methods,
    }
    if calibration.min_score is not None:
        false = np.count_nonzero(~matches.hit & (matches.score >= calibration.min_score))
        report |= {"max_missed": max_missed, "threshold": calibration.min_score}
        report["threshold_fppi"] = false / len(matches.people)
    return report


def _describe(report: Report) -> list[str]:
    rows = [
        (
            f"{name}{' (chosen)' * (name == report['method'])}",
            *(show(each, m, ".4f") for m in _METRICS),
        )
        for name, each in report["methods"].items()
    ]
    lines = align([("Method", "Brier score (95% interval)", "Calibration error"), *rows])
    lines.append(
        f"{report['detections']} detections on {report['images']} images, "
        f"cross-validated in {FOLDS} folds of images."
    )
    if report["on_logit"]:
        lines.append("The scores lie in 0..1, so they were fitted on their logit.")
    if "threshold" in report:
        lines.append(
            f"Keep scores from {report['threshold']} up ({report['threshold_fppi']:.3g} FPPI): in "
            f"a new image like these, the expected share missed "
            f"is at most {report['max_missed']:g}."
        )
    return lines + caveat_lines(report["caveat"])


def _plot(trials: Mapping[str, Matches], caveat: str, path: Path) -> None:
    from pedlab.reporting.reliability_plot import plot_reliability  # matplotlib is slow to import

    bins = [reliability_bins(each).assign(detector=name) for name, each in trials.items()]
    plot_reliability(pd.concat(bins).assign(data=caveat), path)
