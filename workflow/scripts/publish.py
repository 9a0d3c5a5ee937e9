import json
from pathlib import Path

from pedlab.core.errors import PedlabError
from pedlab.core.files import atomic_path
from support.job import Job
from support.provenance import record_path
from support.release import copy, vouch_for
from support.settings import PUBLISHED, results_name

_SUFFIXES = {".csv", ".md", ".tex", ".png"}


def run(job: Job) -> None:
    source = Path("results", results_name(job.config))
    targets: dict[str, list[Path]] = {}
    for path in sorted(source.glob("*/[!.]*")):
        if path.suffix in _SUFFIXES and record_path(path).exists():
            targets.setdefault(path.parent.name, []).append(path)
    if not targets:
        raise PedlabError(
            f"{source} holds no finished result, and the demo's are never published. "
            "Run a real target first, such as `acf`"
        )
    destination = (
        PUBLISHED if job.config["dataset"] == "inria" else PUBLISHED / job.config["dataset"]
    )
    refusals = []
    for target, paths in targets.items():
        try:
            _publish(paths, destination / target, job)
        except PedlabError as error:
            refusals.append(f"{target} was not published: {error}")
    if refusals:
        raise PedlabError("\n".join(refusals))


def _publish(paths: list[Path], folder: Path, job: Job) -> None:
    """All of a target or none of it, so that its tables and plots agree."""
    records = vouch_for(paths, job.config)
    names = {path.name for path in paths}
    if lacking := [
        old.name for old in folder.glob("*") if old.suffix in _SUFFIXES and old.name not in names
    ]:
        raise PedlabError(f"it lacks {min(lacking)}, which {folder} has; finish the target first")
    for path in paths:
        if not records[str(path)]["shows_images"]:
            copy(path, folder / path.name)
    with atomic_path(folder / "provenance.json") as partial:
        partial.write_text(json.dumps(records, indent=1) + "\n", encoding="utf-8")
