"""Estimates, and what they were measured on, as JSON keys and as aligned text."""

from collections.abc import Mapping, Sequence
from math import inf, isnan
from typing import Any

import numpy as np

from pedlab.core.rules import Rules
from pedlab.core.scenes import Dataset
from pedlab.evaluation.bootstrap import Estimate
from pedlab.formats.classes import describe_class
from pedlab.formats.results import Results

FIGURE_SUFFIXES = (".png", ".pdf", ".svg")

_MOST_LISTED = 6

Report = dict[str, Any]


def with_intervals(estimates: Mapping[str, Estimate]) -> Report:
    """Each value under its name, and its interval under `NAME_interval`."""
    report: Report = {}
    for name, estimate in estimates.items():
        defined = not isnan(estimate.value)  # JSON has no NaN
        report[name] = estimate.value if defined else None
        report[f"{name}_interval"] = estimate.interval if defined else None
    return report


def show(report: Report, name: str, style: str, interval: str = " ({} to {})") -> str:
    """A value and its interval in the format `style`, or nothing if it is undefined."""
    if report.get(name) is None:
        return ""
    ends = (format(end, style) for end in report[f"{name}_interval"])
    return format(report[name], style) + interval.format(*ends)


def align(rows: Sequence[Sequence[object]]) -> list[str]:
    """Lines in which the columns stand under each other."""
    widths = [max(len(str(cell)) for cell in column) for column in zip(*rows, strict=True)]
    return ["  ".join(map(str.ljust, map(str, row), widths)).rstrip() for row in rows]


def caveat_lines(caveat: str) -> list[str]:
    """The sentence for synthetic or partial data, if the data is either."""
    return [f"Measured on {caveat}."] if caveat else []


def circumstances(dataset: Dataset, results: Results) -> Report:
    """How the files were read and scored, how much that was, and what was left out."""
    images = results.table["image"].cat.codes.to_numpy()
    return {
        "dataset": dataset.name,
        "split": dataset.split,
        "setup": dataset.setup or dataset.name,
        "classes": [describe_class(key, dataset.classes) for key in dataset.person_classes if key],
        "matching": _describe_rules(dataset.rules),
        "caveat": dataset.caveat,
        "images": len(dataset.test),
        "pedestrians": sum(len(scene.people) for scene in dataset.test),
        "ignore_regions": sum(len(scene.ignored) for scene in dataset.test),
        "detections": len(images),
        "images_with_detections": int(np.count_nonzero(np.bincount(images))),
        "detection_classes": list(results.classes),
        "reading": {"format": results.format, **results.reading},
        "dropped": {
            "annotations": {
                **dataset.dropped,
                **{
                    f"{name} images": len(scenes)
                    for name, scenes in dataset.unscored.items()
                    if scenes
                },
            },
            "detections": dict(results.dropped),
        },
    }


def circumstance_rows(reports: Sequence[Report]) -> list[tuple[str, str]]:
    """`circumstances` in words, each said once however many reports share it."""
    first = reports[0]
    rows = [
        ("Data", f"{first['dataset']}, split: {first['split']}{_of_classes(first['classes'])}"),
        ("Not scored", _listed(first["dropped"]["annotations"])),
    ]
    for setup, report in {report["setup"]: report for report in reports}.items():
        counts = (
            "{images} images, {pedestrians} people, {ignore_regions} ignore regions; {matching}"
        )
        rows.append(("Everybody" if setup == report["dataset"] else setup, counts.format(**report)))
    for report in (report for report in reports if report["setup"] == first["setup"]):
        how = ", ".join(f"{k.replace('_', ' ')} {v}" for k, v in report["reading"].items())
        counts = "{detections} detections on {images_with_detections} images".format(**report)
        name = report.get("detector", "Detections")
        rows.append((name, f"{counts}{_of_classes(report['detection_classes'])} ({how})"))
        rows.append(("Dropped", _listed(report["dropped"]["detections"])))
    return [row for row in rows if row[1]]


def _describe_rules(rules: Rules) -> str:
    low, high = rules.heights
    words = [
        f"IoU {'above' if rules.strict else 'from'} {rules.overlap:g}",
        f"boxes reshaped to {rules.aspect:g} times their height" if rules.aspect else "plain boxes",
        "clipped to the image" * rules.clip,
        f"the best {rules.max_detections} detections an image" if rules.max_detections else "",
        f"detections from {low:g} px tall" * (low > 0),
        f"detections under {high:g} px tall" * (high < inf),
    ]
    return ", ".join(filter(None, words))


def _of_classes(classes: Sequence[str]) -> str:
    return f", class: {' and '.join(classes)}" if classes else ""


def _listed(counts: Mapping[str, int]) -> str:
    largest = sorted(counts.items(), key=lambda item: -item[1])
    words = [f"{count} {what}" for what, count in largest[:_MOST_LISTED]]
    if rest := sum(count for _, count in largest[_MOST_LISTED:]):
        words.append(f"and {rest} more")
    return ", ".join(words)
