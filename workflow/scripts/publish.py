from pathlib import Path

from bookkeeping.job import running
from bookkeeping.release import publish

with running() as job:
    source, dataset = Path(job["results"]), job.config["dataset"]
    publish(job, source, source.parent / "published" / ("" if dataset == "inria" else dataset))
