"""What Snakemake's report calls each result, and the report that the demo ends with."""

import json
import re
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from pedlab_recipes.names import DEMO

_TITLES = {  # of folders and files, where the name alone reads badly
    "acf": "ACF",
    "best_cameras": "Best on cameras",
    "cameras": "Training for a camera",
    "camera_trials": "Settings for a camera",
    "fairtrain": "FairTrain",
    "fairtrain_readings": "FairTrain's readings",
    "introspective": "Introspective Classification",
    "costs": "Run costs",
    "fairtrain_costs": "FairTrain's run costs",
    "table": "Metrics",
    "paper": "Time and memory",
    "seeds": "Each seed",
    "models": "Fitted models",
}


def category(wildcards: Any, output: Sequence[str]) -> str:
    data = "synthetic demo" if wildcards.data == DEMO else wildcards.data
    return f"{_title(Path(output[0]).parent.name)} ({data})"


def labels(wildcards: Any, output: Sequence[str]) -> dict[str, str]:
    path = Path(output[0])
    return {"Result": "Table I" if path.match("introspective/table1.*") else _title(path.stem)}


def _title(name: str) -> str:
    words = re.sub(r"(?<=\D)(?=\d)|_", " ", name).replace("fig ", "fig. ")
    return _TITLES.get(name, words.capitalize())


def write_demo_report(snakefile: Path, config: dict[str, Any], results: Sequence[str]) -> None:
    """Once all of the demo's `results` are there, unless its report is newer than they are."""
    paths, report = list(map(Path, results)), Path("results", DEMO, "report.html")
    if not all(path.exists() for path in paths):
        return
    if report.exists() and all(p.stat().st_mtime < report.stat().st_mtime for p in paths):
        return
    with tempfile.NamedTemporaryFile("w", suffix=".json") as file:
        print(json.dumps(config), file=file, flush=True)
        options = ["--configfile", file.name, "--profile", "none", "--report", str(report)]
        command = [sys.executable, "-m", "snakemake", "--snakefile", str(snakefile), *options]
        subprocess.run(command, check=True, capture_output=True)
    print(f"The demo's tables and figures are in {report.parent}/*/, and its report is {report}.")
