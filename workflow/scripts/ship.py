from pathlib import Path

from checkout import running

from pedlab.core.errors import PedlabError
from pedlab_jobs.hashes import SOURCE
from pedlab_jobs.release import release

with running() as job:
    if job.config["dataset"] != "inria":
        raise PedlabError("the package's models are INRIA's; use others with --model FILE")
    trained = {name: Path(path) for name, path in job["models"].items() if Path(path).exists()}
    if not trained:
        raise PedlabError("there is no model to ship; run a target such as `best` first")
    for name, path in trained.items():
        shipped = SOURCE / f"pedlab/models/{name}.h5"
        release(job, {path: shipped}, shipped)
