from pedlab.storage import load, save
from pedlab.training.fairtrain.pool import Pool
from support.job import Job


def run(job: Job) -> None:
    pool = load(job.input("pool"), Pool)
    clean, negatives = pool.clean_negatives(), len(pool.samples.negatives)
    job.facts |= {"negatives": negatives, "negatives in Tomek links": negatives - len(clean)}
    save(clean, job.output("negatives"))
