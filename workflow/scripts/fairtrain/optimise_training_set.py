from pedlab.storage import load, save
from pedlab.training.fairtrain.pool import Pool
from pedlab.training.fairtrain.samples import Sets, Trained
from support.job import Job


def run(job: Job) -> None:
    space = load(job.input("pool"), Pool).space(job.part("features"))
    training = load(job.input("trained"), Trained).training
    validation = load(job.input("sets"), Sets).validation
    em = job.part("optimisers").run(
        space, training, validation, job.rng("em"), job.checkpoint, str(job.recipe["code"])
    )
    weights = em.weights[em.times_drawn > 0]
    job.facts |= {
        "EM: iterations": len(em.scores),
        "EM: best iteration": int(em.scores.argmax()) + 1,
        "EM: mean weight": weights.mean(),
        "EM: standard deviation of the weights": weights.std(),
        "EM: least weight": weights.min(),
        "EM: greatest weight": weights.max(),
        "final: training samples": len(em.best_training),
        "final: trees": em.best_model.tree_count,
    }
    save(Trained(em.best_training, em.best_model), job.output("trained"))
    job.checkpoint.unlink()
