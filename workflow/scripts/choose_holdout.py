from checkout import running

from pedlab.recipes.holdout import Holdout

with running() as job:
    Holdout.choose(job.dataset.train, job.seed, **job["shares"]).write(job.output("holdout"))
