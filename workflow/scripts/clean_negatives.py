from checkout import running

from pedlab.recipes.fairtrain import clean_negatives
from pedlab.storage import save
from pedlab.training.fairtrain.pool import Pool

with running() as job:
    negatives, job.facts = clean_negatives(job.load("pool", Pool))
    save(negatives, job.output("negatives"))
