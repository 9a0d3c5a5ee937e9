from dataclasses import replace

import numpy as np

from checkout import running

from pedlab.detection.detector import Detector
from pedlab.papers.fairtrain.rejector_studies import ThresholdCurve, lamr_by_threshold
from pedlab.storage import save

with running() as job:
    detector, thresholds = job.load("detector", Detector), job["thresholds"]
    held_out = replace(job.dataset, test=job.holdout.validation_scenes(job.dataset.train))
    test, holdout = (
        lamr_by_threshold(detector, each, thresholds, job.threads)
        for each in (job.dataset, held_out)
    )
    save(ThresholdCurve(np.array(thresholds), test, holdout), job.output("curve"))
