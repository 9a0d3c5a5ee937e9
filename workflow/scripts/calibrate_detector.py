from dataclasses import replace

from pedlab.calibration.platt import Platt
from pedlab.detection.detector import Detector
from pedlab.detection.tables import detect_scenes
from pedlab.evaluation.matching import match
from pedlab.storage import load, save
from pedlab.training.holdout import split
from support.job import Job


def run(job: Job) -> None:
    _, held_out = split(job.dataset.train, job.inputs["holdout"])
    twin = load(job.input("twin"), Detector)
    matches = match(held_out, detect_scenes(twin, held_out, job.threads))
    detector = replace(
        load(job.input("detector"), Detector),
        calibrator=Platt.fit(matches.score, matches.hit),
        trained_on=job.caveat,
    )
    save(detector, job.output("detector"))
