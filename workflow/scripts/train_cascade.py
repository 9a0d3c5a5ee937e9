from checkout import running

from pedlab.recipes.experiment import train_cascade
from pedlab.storage import save

with running() as job:
    detector, windows = train_cascade(job["cascade"], job.training_scenes, job.seed, job.threads)
    save(detector, job.output("detector"))
    for path in job.outputs.get("windows", []):
        save(windows, path)
