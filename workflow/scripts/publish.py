from pathlib import Path

from checkout import running

from pedlab_jobs.release import publish

with running() as job:
    source, dataset = Path(job["results"]), job.config["dataset"]
    publish(job, source, source.parent / "published" / ("" if dataset == "inria" else dataset))
