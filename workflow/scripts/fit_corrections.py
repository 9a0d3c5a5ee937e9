from checkout import running

from pedlab.detection.detector import Detector
from pedlab.detection.soft_cascade import SoftCascade
from pedlab.evaluation.matching import match
from pedlab.papers.introspective.corrections import FITTED, fit_corrections
from pedlab.recipes.calibrated import held_out_detections
from pedlab.storage import save

with running() as job:
    model = job.load("holdout_model", Detector)
    scenes, found, rules = held_out_detections(model, job.dataset, job.holdout, job.threads)
    matches, cascade = match(scenes, found, rules), model.classifier
    drift = cascade.drift * len(cascade.trees.leaves) if isinstance(cascade, SoftCascade) else 0
    exhaustive = all(scene.exhaustive for scene in scenes)
    fitted, job.facts["share of people with a box"] = fit_corrections(
        matches.score, matches.hit, exhaustive, drift
    )
    save(tuple(fitted[name] for name in FITTED), job.output("corrections"))
