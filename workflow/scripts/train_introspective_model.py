from checkout import running

from pedlab.detection.detector import Detector
from pedlab.recipes.introspective import train_from
from pedlab.storage import save
from pedlab.training.sampling import Windows

with running() as job:
    base = job.load("base", Detector), job.load("windows", Windows)
    detector = train_from(job["training"], *base, job.dataset.train, job.seed, job.threads)
    save(detector, job.output("detector"))
