from pathlib import Path

from pedlab.core.errors import PedlabError
from support.fingerprints import SOURCE
from support.job import Job
from support.release import copy, vouch_for
from support.settings import results_name, settings_of


def run(job: Job) -> None:
    if job.config["dataset"] != "inria":
        raise PedlabError("the package's models are INRIA's; use others with --model FILE")
    settings = settings_of(job.config, results_name(job.config))
    fairtrain = settings["fairtrain"]
    models = {
        "acf": "acf/seed0/detector.h5",
        "best": f"best/seed{settings['best']['seeds'][0]}/detector.h5",
        "hog": f"fairtrain/seed{fairtrain['seeds'][0]}/rows/{fairtrain['shipped']}/detector.h5",
    }
    results = Path("results", results_name(job.config))
    trained = {name: results / file for name, file in models.items() if (results / file).exists()}
    if not trained:
        raise PedlabError(f"{results} holds no model to ship; run a target such as `best` first")
    vouch_for(list(trained.values()), job.config)
    for name, path in trained.items():
        copy(path, SOURCE / "pedlab/models" / f"{name}.h5")
