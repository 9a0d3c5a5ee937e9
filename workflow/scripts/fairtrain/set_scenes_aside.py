from pedlab.training.holdout import choose_background, choose_holdout, write_holdout
from support.job import Job


def run(job: Job) -> None:
    scenes, shares, rng = job.dataset.train, job.settings["holdout"], job.rng("holdout")
    groups = choose_holdout(scenes, shares["people"], rng)
    groups += choose_background(scenes, shares["background"], rng)
    write_holdout(groups, job.output("holdout"))
