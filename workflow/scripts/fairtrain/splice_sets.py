from pedlab.storage import load, save
from pedlab.training.fairtrain.pool import Pool
from pedlab.training.fairtrain.samples import Samples
from support.job import Job


def run(job: Job) -> None:
    pool, negatives = load(job.input("pool"), Pool), load(job.input("negatives"), Samples)
    size, balanced = int(job.wildcards["size"]), job.wildcards["balance"] == "balanced"
    sets = pool.first_sets(negatives, size, balanced, job.rng("splice"))
    job.facts["validation positives"] = len(sets.validation.positives)
    job.facts["validation negatives"] = len(sets.validation.negatives)
    save(sets, job.output("sets"))
