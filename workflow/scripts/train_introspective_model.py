from checkout import running

from pedlab.detection.detector import Detector
from pedlab.recipes.experiment import train_cascade
from pedlab.recipes.introspective import train_from
from pedlab.storage import save
from pedlab.training.sampling import Windows

with running() as job:
    training, common = job["training"], (job.dataset.train, job.seed, job.threads)
    if training:
        base, windows = job.load("base", Detector), job.load("windows", Windows)
    else:
        base, windows = train_cascade(job["cascade"], *common)
    save(train_from(training, base, windows, *common), job.output("detector"))
