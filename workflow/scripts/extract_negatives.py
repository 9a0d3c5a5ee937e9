from checkout import running

from pedlab.recipes.fairtrain import extraction
from pedlab.storage import save
from pedlab.training.fairtrain.selection import References

with running() as job:
    steps = extraction(
        job["selection"], job["features"], job.training_scenes, job.seed, job.threads
    )
    references = References.joined(job.load_all("references", tuple))
    save(steps.negatives(references, job.shard), job.output("negatives"))
