from checkout import running

from pedlab.detection.detector import Detector
from pedlab.detection.review_cascade import ReviewCascade
from pedlab.recipes.best import with_stages
from pedlab.recipes.calibrated import calibrated
from pedlab.storage import save

with running() as job:
    holdout_model = job.load("holdout_model", Detector)
    detector = with_stages(
        holdout_model, job.load("cascade", Detector), job.load_any("review", ReviewCascade)
    )
    save(
        calibrated(
            detector, holdout_model, job.dataset, job.holdout, job.source["scale"], job.threads
        ),
        job.output("detector"),
    )
