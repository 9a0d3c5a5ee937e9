from dataclasses import replace

import numpy as np

from pedlab.detection.detector import Detector
from pedlab.papers.fairtrain.rejector_studies import Sweep, lamr_by_threshold
from pedlab.storage import load, save
from pedlab.training.holdout import split
from support.job import Job


def run(job: Job) -> None:
    detector, thresholds = load(job.input("detector"), Detector), job.settings["thresholds"]
    _, held_out = split(job.dataset.train, job.inputs["holdout"])
    test, holdout = (
        lamr_by_threshold(detector, dataset, thresholds, job.threads)
        for dataset in (job.dataset, replace(job.dataset, test=held_out))
    )
    save(Sweep(np.array(thresholds), test, holdout), job.output("sweep"))
