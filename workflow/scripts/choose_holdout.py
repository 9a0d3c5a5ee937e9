from pedlab.training.holdout import choose_holdout, write_holdout
from support.job import Job


def run(job: Job) -> None:
    groups = choose_holdout(
        job.dataset.train, job.settings["calibration_share"], job.rng("holdout")
    )
    write_holdout(groups, job.output("holdout"))
