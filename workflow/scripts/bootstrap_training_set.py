from checkout import running

from pedlab.recipes.fairtrain import Fitting
from pedlab.storage import save
from pedlab.training.fairtrain.pool import Pool
from pedlab.training.fairtrain.samples import Sets

with running() as job:
    fitting = Fitting(job.load("pool", Pool).space(job["features"]), job.seed)
    rejectors, sets = int(job.wildcards["rejectors"]), job.load("sets", Sets)
    trained, job.facts = fitting.bootstrapped(job["cascade"], rejectors, sets)
    save(trained, job.output("trained"))
