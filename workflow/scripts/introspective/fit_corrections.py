import logging

from pedlab.detection.detector import Detector
from pedlab.detection.soft_cascade import SoftCascade
from pedlab.detection.tables import detect_scenes
from pedlab.evaluation.matching import match
from pedlab.papers.introspective.corrections import fit_corrections
from pedlab.storage import load, save
from pedlab.training.holdout import split
from support.job import Job


def run(job: Job) -> None:
    _, held_out = split(job.dataset.train, job.inputs["holdout"])
    twin = load(job.input("twin"), Detector)
    matches = match(held_out, detect_scenes(twin, held_out, job.threads))
    exhaustive, cascade = all(scene.exhaustive for scene in held_out), twin.classifier
    drift = cascade.drift * len(cascade.trees.leaves) if isinstance(cascade, SoftCascade) else 0
    corrections, share = fit_corrections(matches.score, matches.hit, exhaustive, drift)
    logging.info("%d detections; %.0f%% of those people have a box", len(matches.hit), 100 * share)
    for name, correction in corrections.items():
        save(correction, job.output(name))
