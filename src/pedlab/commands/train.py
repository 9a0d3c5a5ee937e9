"""`pedlab train`: a detector for one camera."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import cv2

from pedlab.adaptation.frames import training_part
from pedlab.adaptation.model_labels import CONFIDENT, model_labelled
from pedlab.adaptation.outcome import Outcome
from pedlab.adaptation.training import train_for_camera
from pedlab.commands.progress import Progress
from pedlab.commands.reports import Report, align, show, with_intervals
from pedlab.commands.sources import Sources, check_saved
from pedlab.commands.startup import announcing_compilation
from pedlab.core.files import keeping_inputs
from pedlab.detection.detector import Detector
from pedlab.storage import save


def run(
    location: Path,
    sources: Sources,
    labels: Path | None,
    confident: float | None,
    start: str,
    out: Path,
    as_json: bool,
    settings: Mapping[str, Any],
) -> None:
    """`settings` are further arguments of `train_for_camera`."""
    check_saved("--out", out, Detector)
    cv2.setNumThreads(1)  # whole frames share out the cores better
    with (
        announcing_compilation(Progress(0, shown=False).say),
        keeping_inputs({"--out": out}, [location, labels, start]),
    ):
        if labels is None:
            dataset = training_part(*sources.for_training(location), location)
        else:
            dataset = model_labelled(
                location,
                lambda unlabelled: sources.results(labels, unlabelled).table,
                CONFIDENT if confident is None else confident,
            )
        outcome = train_for_camera(dataset, start, progress=True, **settings)
        save(outcome.detector, out)
    report = {"from": start, "model": str(out), **_report(outcome)}
    print(json.dumps(report, indent=2) if as_json else "\n".join(_as_text(report)))


def _report(outcome: Outcome) -> Report:
    before, after = outcome.before, outcome.after
    steps = [
        {"step": step.name, "kept": step.kept}
        | with_intervals({"lamr": step.lamr, "change": step.change})
        for step in outcome.steps
    ]
    return {
        "frames": outcome.frames,
        "people": outcome.people,
        **with_intervals({"before": before, "after": after, "change": after - before}),
        "steps": steps,
        "threshold": outcome.detector.min_score,
        "trained_on": outcome.detector.trained_on,
        "notes": list(outcome.notes),
    }


def _as_text(report: Report) -> list[str]:
    def change(row: Report) -> str:
        return show(row, "change", "+.1%")

    rows = [
        ("Held-out frames", "LAMR (95% interval)", "Paired change", ""),
        (f"before ({report['from']})", show(report, "before", ".1%"), "", ""),
        *(
            (
                f"+ {s['step']}",
                show(s, "lamr", ".1%"),
                change(s),
                "kept" if s["kept"] else "dropped",
            )
            for s in report["steps"]
        ),
        ("after", show(report, "after", ".1%"), change(report), ""),
    ]
    ending = "Saved {model}, from {frames} frames with {people} people.".format(**report)
    return [*align(rows), "", *report["notes"], ending]
