from pedlab.storage import load, save
from pedlab.training.holdout import split
from pedlab.training.sampling import Windows
from support.job import Job


def run(job: Job) -> None:
    scenes, _ = split(job.dataset.train, job.inputs["holdout"])
    pool = job.settings["selection"].select(
        scenes, job.part("features"), job.rng("pool"), job.threads
    )
    for path in job.inputs["more_people"]:
        pool = pool.with_people(load(path, Windows).positives)
    job.facts |= {"people, mirror images included": pool.people, "near positives": pool.near}
    save(pool, job.output("pool"))
