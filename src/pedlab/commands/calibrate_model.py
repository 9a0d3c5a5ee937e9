"""`pedlab calibrate --model`: one file with a detector, its probabilities and its threshold."""

import json
from dataclasses import replace
from pathlib import Path

from pedlab.calibration.calibration_set import CalibrationSet
from pedlab.calibration.conformal import check_level
from pedlab.calibration.stretches import deployed_threshold, threshold_note
from pedlab.commands.calibrate import Outputs
from pedlab.commands.calibration_reports import as_text, plot, report_on, try_methods
from pedlab.commands.reports import FIGURE_SUFFIXES, circumstances
from pedlab.commands.sources import Sources, check_output, check_saved
from pedlab.core.parallel import available_cores
from pedlab.core.scenes import Dataset
from pedlab.detection.detector import Detector
from pedlab.detection.shipped import open_detector
from pedlab.detection.tables import detect_scenes
from pedlab.formats.results import Results
from pedlab.storage import save


def run(
    location: Path,
    model: str,
    min_height: float | None,
    sources: Sources,
    setup: str | None,
    method: str,
    max_missed: float | None,
    outputs: Outputs,
) -> None:
    """Run the model on the scenes that `evaluate` would score, and calibrate it on them."""
    assert outputs.save
    check_saved("--save", outputs.save, Detector)
    check_output("--plot", outputs.plot, FIGURE_SUFFIXES)
    if max_missed is not None:
        check_level(max_missed)
    with outputs.keeping(location, Path(model)):
        detector = _looking_from(replace(open_detector(model), min_score=None), min_height)
        (dataset,) = sources.test_sets(location, [setup] if setup else []).values()
        results = _results(detector, dataset)
        examples = CalibrationSet.of(dataset, results.table)
        calibration = examples.fit(method)
        trials = try_methods(examples)
        report = circumstances(dataset, results) | report_on(method, trials, calibration, None)
        record = f"calibrated on {len(dataset.test)} images of {location.resolve().name}"
        detector = replace(
            detector,
            calibrator=replace(calibration, score_range=None),  # no score is another detector's
            trained_on="; ".join(filter(None, [detector.trained_on, record])),
        )
        if max_missed is not None:
            threshold, guaranteed = deployed_threshold(examples.matches, max_missed)
            detector = replace(detector, min_score=threshold)
            report["notes"] += [threshold_note(examples.matches, threshold, max_missed, guaranteed)]
        save(detector, outputs.save)
        if outputs.plot:
            plot(trials, dataset.caveat, outputs.plot)
    if outputs.as_json:
        print(json.dumps(report | {"threshold": detector.min_score}, indent=2))
    else:
        print(*as_text(report), sep="\n")


def _looking_from(detector: Detector, min_height: float | None) -> Detector:
    if min_height is None:
        return detector
    camera = detector.camera and replace(detector.camera, min_height=None)
    return replace(detector, min_height=min_height, camera=camera)


def _results(detector: Detector, dataset: Dataset) -> Results:
    found = detect_scenes(detector.from_height(dataset.min_height), dataset.test, available_cores())
    table = found.astype({"image": "category"})
    if detector.calibrator is None:
        table = table.drop(columns="probability")
    return Results(table, "model", {}, [], {}, table.index.to_numpy())
