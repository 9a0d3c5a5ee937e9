"""`pedlab evaluate --errors`: the page, and the same figures for `--json`."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import asdict, replace
from pathlib import Path

import pandas as pd

from pedlab.commands.reports import Report, with_intervals
from pedlab.core.errors import PedlabError
from pedlab.core.scenes import Scene
from pedlab.datasets.images import image_size
from pedlab.evaluation.error_kinds import FALSE_KINDS, MISS_KINDS
from pedlab.evaluation.errors import Errors
from pedlab.evaluation.matching import Matches
from pedlab.reporting.error_examples import false_examples
from pedlab.reporting.error_page import UNLABELLED_SHOWN, write_error_page


def explain(
    page: Path,
    scenes: Sequence[Scene],
    detectors: Mapping[str, tuple[pd.DataFrame, Matches]],
    notes: Sequence[str] = (),
) -> dict[str, Report]:
    """Write the page from each detector's detections and matches, and return their figures."""
    scenes = [*map(_with_size, scenes)]
    errors = {name: Errors.of(scenes, *found) for name, found in detectors.items()}
    if any(scene.size is None for scene in scenes if len(scene.people)):
        notes = [*notes, "Where an image's size is unknown, only its left and top borders count."]
    write_error_page(page, errors, notes)
    return {name: _report(each) for name, each in errors.items()}


def _with_size(scene: Scene) -> Scene:
    """Who stands at the right or lower border depends on it."""
    if scene.size is None and scene.image and len(scene.people):
        with suppress(PedlabError):
            return replace(scene, size=image_size(scene.image))
    return scene


def _report(errors: Errors) -> Report:
    kinds = {
        name: {"count": kind.count, "count_at_1_fppi": kind.count_at_1_fppi}
        | with_intervals({"lamr_gain": kind.lamr_gain})
        for name, kind in errors.kinds.items()
    }
    return {
        "false_positives": {name: kinds[name] for name in FALSE_KINDS},
        "misses": {name: kinds[name] for name in MISS_KINDS},
        **{f"misses_by_{name}": [*map(asdict, bands)] for name, bands in errors.bands.items()},
        "visibility_is_estimated": errors.people.visibility_is_estimated,
        "height_ratio": errors.height_ratio,
        "unlabelled_count": len(errors.unlabelled),
        "unlabelled": [
            {"image": each.scene.name, "box": each.box.tolist(), "score": each.score}
            for each in false_examples(errors, errors.unlabelled, UNLABELLED_SHOWN)
        ],
    }
