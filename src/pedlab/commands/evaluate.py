"""`pedlab evaluate`: any detector's boxes against a data set's annotations."""

import json
from math import isnan
from pathlib import Path
from typing import Any

from pedlab.datasets.inria import FOLDER_NAME, Inria
from pedlab.datasets.scenes import Dataset
from pedlab.errors import PedlabError
from pedlab.evaluation.matching import match
from pedlab.evaluation.miss_rate import REFERENCE_FPPI, highest_fppi
from pedlab.evaluation.summary import LABELS, summarise
from pedlab.formats.csv_reader import read_detections


def run(folder: Path, detections: Path, setup: str | None, as_json: bool) -> None:
    report = _evaluate(_read_test_set(folder), detections, setup)
    print(json.dumps(report, indent=2) if as_json else _describe(report))


def _read_test_set(folder: Path) -> Dataset:
    nested = folder / FOLDER_NAME
    return Inria().read_test(nested if nested.is_dir() else folder)


def _evaluate(dataset: Dataset, path: Path, setup: str | None) -> dict[str, Any]:
    if setup is not None and setup.lower() != dataset.name.lower():
        raise PedlabError(f"unknown set-up {setup!r}; this data set has only {dataset.name!r}")
    detections = read_detections(path, dataset.test)
    matches = match(dataset.test, detections)
    report = {
        "setup": dataset.name,
        "caveat": dataset.caveat,
        "images": len(dataset.test),
        "pedestrians": int(matches.people.sum()),
        "detections": len(detections),
        "highest_fppi": highest_fppi(matches),
    }
    for name, estimate in summarise(matches).items():
        defined = not isnan(estimate.value)  # JSON has no NaN
        report[name] = estimate.value if defined else None
        report[f"{name}_interval"] = estimate.interval if defined else None
    return report


def _describe(report: dict[str, Any]) -> str:
    rows = {}
    for name, label in LABELS.items():
        if report.get(name) is not None:
            style = ".2%" if name == "lamr" else ".3f"
            value, (low, high) = report[name], report[f"{name}_interval"]
            rows[label] = f"{value:{style}}  (95% interval {low:{style}} to {high:{style}})"
    rows |= {name.capitalize(): report[name] for name in ("images", "pedestrians", "detections")}
    rows["Highest FPPI"] = f"{report['highest_fppi']:.3g}"
    width = max(map(len, rows))
    lines = [f"{label:{width}}  {text}" for label, text in rows.items()]
    if report["highest_fppi"] < REFERENCE_FPPI[-1]:
        lines.append("The curve ends before 1 FPPI, so a score cut-off may have raised the LAMR.")
    if report["caveat"]:
        lines.append(f"Measured on {report['caveat']}.")
    return "\n".join(lines)
