from pedlab.storage import load, save
from pedlab.training.fairtrain.pool import Pool
from pedlab.training.fairtrain.samples import Sets
from support.job import Job


def run(job: Job) -> None:
    space, number = (
        load(job.input("pool"), Pool).space(job.part("features")),
        job.wildcards["rejectors"],
    )
    sets = load(job.input("sets"), Sets)
    stage = job.part("cascades").train_stage(
        int(number) - 1, space, sets, job.rng(f"stage {number}")
    )
    job.facts |= {
        f"rejector {number}: validation recall": stage.recall,
        f"rejector {number}: negatives passed": stage.negatives_passed,
        f"rejector {number}: negatives spared": stage.negatives_spared,
    }
    save(stage, job.output("stage"))
