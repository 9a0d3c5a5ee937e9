from checkout import running

from pedlab.detection.detector import Detector
from pedlab.recipes.experiment import train_cascade
from pedlab.recipes.introspective import train_from
from pedlab.storage import save
from pedlab.training.sampling import Windows

with running() as job:
    training, common = job["training"], (job.dataset.train, job.seed, job.threads)
    mined = training and (job.load("base", Detector), job.load("windows", Windows))
    start = mined or train_cascade(job["cascade"], *common)
    save(train_from(training, *start, *common), job.output("detector"))
