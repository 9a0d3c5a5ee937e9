import numpy as np

from checkout import running

from pedlab.recipes.fairtrain import extraction
from pedlab.storage import save
from pedlab.training.fairtrain.pool import Pool
from pedlab.training.fairtrain.selection import References

with running() as job:
    steps = extraction(
        job["selection"], job["features"], job.training_scenes, job.seed, job.threads
    )
    if job.inputs["negatives"]:
        references = References.joined(job.load_all("references", tuple))
        pool = steps.pool(references, job.load_all("negatives", np.ndarray))
    else:
        pool = job.load_any("same_selection", Pool) or steps.whole()
    for people in job.load_all("more_people", np.ndarray):
        pool = pool.with_people(people)
    job.facts |= {"people, mirror images included": pool.people, "near positives": pool.near}
    save(pool, job.output("pool"))
    save(pool.edge_filter, job.output("edge_filter"))
