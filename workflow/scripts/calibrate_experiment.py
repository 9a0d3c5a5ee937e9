from checkout import running

from pedlab.detection.detector import Detector
from pedlab.recipes.calibrated import calibrated
from pedlab.storage import save

with running() as job:
    models = job.load("cascade", Detector), job.load("holdout_model", Detector)
    save(
        calibrated(*models, job.dataset, job.holdout, job.source["scale"], job.threads),
        job.output("detector"),
    )
