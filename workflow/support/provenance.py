"""The record beside each result of how it was made."""

import json
import platform
import subprocess
import sys
from importlib.metadata import version
from pathlib import Path
from typing import Any

from llvmlite.binding import get_host_cpu_name

from pedlab.files import atomic_path
from support.fingerprints import ROOT

_LIBRARIES = ("h5py", "matplotlib", "numba", "numpy", "pandas", "pillow", "scikit-learn", "scipy")
SUFFIX = ".provenance.json"


def record_path(result: Path) -> Path:
    return result.with_name(result.name + SUFFIX)


def read_record(result: Path) -> dict[str, Any]:
    return json.loads(record_path(result).read_bytes())


def write_record(result: Path, record: dict[str, Any]) -> None:
    with atomic_path(record_path(result)) as partial:
        partial.write_text(json.dumps(record, indent=1) + "\n", encoding="utf-8")


def lineage(results: list[Path]) -> dict[Path, dict[str, Any]]:
    """The records of these results, and those of all that they were made from."""
    records, pending = {}, list(results)
    while pending:
        if (path := pending.pop()) not in records:
            records[path] = read_record(path)
            pending += map(Path, records[path]["inputs"])
    return dict(sorted(records.items()))


def environment() -> dict[str, Any]:
    versions = {"python": platform.python_version()} | {name: version(name) for name in _LIBRARIES}
    if "cv2" in sys.modules:  # its distribution has several names
        versions["opencv"] = sys.modules["cv2"].__version__
    return {"commit": _commit(), "versions": versions, "cpu": get_host_cpu_name()}


def _commit() -> str | None:
    if not (ROOT / ".git").exists():
        return None
    describe = ["git", "-C", str(ROOT), "describe", "--always", "--dirty", "--abbrev=12"]
    return subprocess.run(describe, capture_output=True, text=True).stdout.strip() or None
