from checkout import running

from pedlab.storage import save
from pedlab.training.sampling import sample_positives

with running() as job:
    people = sample_positives(job.dataset.train, job["features"], job.threads)
    job.facts[f"people from {job.dataset.name}, mirror images included"] = len(people)
    save(people, job.output("people"))
