from checkout import running

from pedlab.recipes.fairtrain import Fitting
from pedlab.storage import save
from pedlab.training.fairtrain.pool import Pool
from pedlab.training.fairtrain.samples import Sets, Trained

with running() as job:
    fitting = Fitting(job.load("pool", Pool).space(job["features"]), job.seed)
    start, sets = job.load("trained", Trained), job.load("sets", Sets)
    checkpoint = job.log.with_suffix(".checkpoint.h5")  # no output: a failure deletes those
    trained, job.facts = fitting.optimised(job["optimiser"], start, sets, checkpoint, job["code"])
    save(trained, job.output("trained"))
    checkpoint.unlink()
