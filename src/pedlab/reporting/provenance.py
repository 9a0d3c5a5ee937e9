"""Where published results and shipped models came from, and whether they still stand.

They stand for as long as the pins of their stages, in `tests/pins/values`, keep the values that
they had. A pin that was added later is no change.
"""

import hashlib
import json
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from pedlab.core.files import atomic_path

_STAGES = {  # on which each target or model rests
    "acf": ("acf", "scoring"),
    "best": ("acf", "best", "scoring"),
    "best_cameras": ("acf", "best", "scoring"),
    "cameras": ("cameras", "scoring"),
    "camera_trials": ("cameras", "scoring"),
    "costs": ("acf", "fairtrain", "introspective", "scoring"),
    "hog": ("fairtrain", "scoring"),
    "fairtrain": ("fairtrain", "scoring"),
    "fairtrain_costs": ("fairtrain", "scoring"),
    "fairtrain_readings": ("fairtrain", "scoring"),
    "introspective": ("acf", "introspective", "scoring"),
}
_EVERY_STAGE = ("acf", "best", "fairtrain", "introspective", "scoring")


def write_provenance(result: Path, records: Iterable[Mapping[str, Any]], pins: Path) -> None:
    """Describe a published target's folder, once its CSVs are in it, or a shipped model's file.

    `records` are those of the jobs behind it, the newest last. Each has `commit`, `versions` and
    `cpu`; one that read a data set also has `data`, the hash of each split, and `counts`.
    The folder `pins` may be absent, and then the result never goes out of date.
    """
    records = list(records)
    commits = [record["commit"] or "unknown" for record in records]
    readers = [record for record in records if record.get("data")]
    provenance = {
        "commit": commits[-1],
        "commits": _distinct(commits),
        "files": file_hashes(result),
        "data": _gather(split for record in readers for split in record["data"].items()),
        "counts": _distinct(record["counts"] for record in readers if record.get("counts")),
        "cpus": _distinct(record["cpu"] for record in records),
        "versions": _gather(item for record in records for item in record["versions"].items()),
        "pins": _pin_hashes(result, pins),
    }
    with atomic_path(_record_of(result)) as partial:
        partial.write_text(json.dumps(provenance, indent=1) + "\n", encoding="utf-8")


def read_provenance(result: Path) -> dict[str, Any]:
    """What `write_provenance` recorded of a published folder or a shipped model."""
    return json.loads(_record_of(result).read_bytes())


def out_of_date(result: Path, pins: Path) -> str:
    """The notice that a published folder or a shipped model must carry, or "" if it stands."""
    provenance, today = read_provenance(result), _pin_hashes(result, pins)
    changed = [
        stage
        for stage, pinned in provenance["pins"].items()
        if pins.is_dir() and not pinned.items() <= today.get(stage, {}).items()
    ]
    if not changed:
        return ""
    stages = f"stage{'s' * (len(changed) > 1)} {' and '.join(changed)}"
    return (
        f"Out of date: the behaviour of {stages} changed after commit {provenance['commit']}. "
        f"This holds until it is {'published' if result.is_dir() else 'shipped'} again."
    )


def file_hashes(result: Path) -> dict[str, str]:
    """The start of the SHA-256 of a folder's CSVs, or of a model."""
    files = sorted(result.glob("*.csv")) if result.is_dir() else [result]
    return {file.name: _hash(file.read_bytes()) for file in files}


def _record_of(result: Path) -> Path:
    return result / "provenance.json" if result.is_dir() else result.with_suffix(".provenance.json")


def _pin_hashes(result: Path, pins: Path) -> dict[str, dict[str, str]]:
    """By stage, then by pin."""
    files = {file.stem: json.loads(file.read_bytes()) for file in pins.glob("*.json")}
    stages = {stage: files.get(stage, {}) for stage in _STAGES.get(result.stem, _EVERY_STAGE)}
    if not result.is_dir():
        shipped = files.get("shipped", {}).items()
        stages["shipped"] = {pin: values for pin, values in shipped if f"[{result.stem}]" in pin}
    return {
        stage: {pin: _hash(json.dumps(values).encode()) for pin, values in pinned.items()}
        for stage, pinned in stages.items()
        if pinned
    }


def _hash(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:16]


def _distinct(values: Iterable[Any]) -> list[Any]:
    return list({json.dumps(value): value for value in values}.values())


def _gather(pairs: Iterable[tuple[str, str]]) -> dict[str, str]:
    """Each name with all the values that it took."""
    values: dict[str, list[str]] = {}
    for name, value in _distinct(pairs):
        values.setdefault(name, []).append(value)
    return {name: ", ".join(each) for name, each in values.items()}
