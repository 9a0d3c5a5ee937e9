from pedlab.learners.model import Model
from pedlab.learners.random_forest import ForestGrid
from pedlab.storage import load, save
from pedlab.training.fairtrain.pool import Pool
from pedlab.training.fairtrain.samples import Trained
from support.job import Job


def run(job: Job) -> None:
    space = load(job.input("pool"), Pool).space(job.part("features"))
    training, learner = load(job.input("trained"), Trained).training, job.part("learners")
    model: Model
    if isinstance(learner, ForestGrid):
        chosen, model = learner.choose(space.rows(training), training.labels, job.rng("final"))
        job.facts |= {
            "final: depth limit": chosen.max_depth,
            "final: features a node": chosen.features_per_node,
            "final: out-of-bag error": model.out_of_bag_error,
        }
    else:
        model = space.fit(learner, training, job.rng("final"))
    job.facts["final: trees"] = model.tree_count
    save(Trained(training, model), job.output("trained"))
