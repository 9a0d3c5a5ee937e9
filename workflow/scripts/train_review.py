from checkout import running

from pedlab.detection.detector import Detector
from pedlab.recipes.best import train_review
from pedlab.storage import save

with running() as job:
    cascade = job.load("cascade", Detector)
    save(
        train_review(job["review"], cascade, job.training_scenes, job.seed, job.threads),
        job.output("review"),
    )
