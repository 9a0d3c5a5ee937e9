from pathlib import Path

from support.fingerprints import SOURCE
from support.job import Job
from support.release import copy, vouch_for
from support.settings import results_name

_MODELS = {"acf": "acf/seed0/detector.h5"}


def run(job: Job) -> None:
    for name, file in _MODELS.items():
        path = Path("results", results_name(job.config), file)
        vouch_for([path], job.config)
        copy(path, SOURCE / "pedlab/models" / f"{name}.h5")
