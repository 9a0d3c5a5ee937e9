from pedlab.storage import load, save
from pedlab.training.fairtrain.pool import Pool
from pedlab.training.fairtrain.samples import Sets, Trained
from support.job import Job


def run(job: Job) -> None:
    space = load(job.input("pool"), Pool).space(job.part("features"))
    sets, rejectors = load(job.input("sets"), Sets), int(job.wildcards["rejectors"])
    last = job.part("cascades").bootstrap(rejectors, space, sets, job.rng("bootstrap"))[-1]
    job.facts |= {
        "final: training samples": len(last.training),
        "final: trees": last.model.tree_count,
    }
    save(Trained(last.training, last.model), job.output("trained"))
