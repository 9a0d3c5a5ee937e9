import logging
from dataclasses import replace

from pedlab.calibration.platt import Platt
from pedlab.calibration.unlabelled import fit_despite_unlabelled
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
    if all(scene.exhaustive for scene in held_out):
        platt = Platt.fit(matches.score, matches.hit)
    else:
        platt, share = fit_despite_unlabelled(matches.score, matches.hit)
        logging.info("about %.0f%% of the people found have a box", 100 * share)
    detector = load(job.input("detector"), Detector)
    save(replace(detector, calibrator=platt, trained_on=job.caveat), job.output("detector"))
