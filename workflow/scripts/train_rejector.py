from checkout import running

from pedlab.recipes.fairtrain import Fitting
from pedlab.storage import save
from pedlab.training.fairtrain.pool import Pool
from pedlab.training.fairtrain.samples import Sets

with running() as job:
    fitting = Fitting(job.load("pool", Pool).space(job["features"]), job.seed)
    number, sets = int(job.wildcards["rejectors"]), job.load("sets", Sets)
    stage, job.facts = fitting.rejector(job["cascade"], number, sets)
    save(stage, job.output("stage"))
