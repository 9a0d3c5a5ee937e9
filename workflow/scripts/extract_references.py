from checkout import running

from pedlab.recipes.fairtrain import extraction
from pedlab.storage import save

with running() as job:
    steps = extraction(
        job["selection"], job["features"], job.training_scenes, job.seed, job.threads
    )
    save(steps.references(job.shard), job.output("references"))
