from checkout import running

from pedlab.recipes.fairtrain import first_sets
from pedlab.storage import save
from pedlab.training.fairtrain.pool import Pool
from pedlab.training.fairtrain.samples import Samples

with running() as job:
    pool, negatives = job.load("pool", Pool), job.load("negatives", Samples)
    size, balanced = int(job.wildcards["size"]), job.wildcards["balance"] == "balanced"
    sets, job.facts = first_sets(pool, negatives, size, balanced, job.seed)
    save(sets, job.output("sets"))
