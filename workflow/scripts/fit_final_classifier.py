from checkout import running

from pedlab.recipes.fairtrain import Fitting
from pedlab.storage import save
from pedlab.training.fairtrain.pool import Pool
from pedlab.training.fairtrain.samples import Trained

with running() as job:
    fitting = Fitting(job.load("pool", Pool).space(job["features"]), job.seed)
    trained, job.facts = fitting.refitted(job["learner"], job.load("trained", Trained))
    save(trained, job.output("trained"))
