from pedlab.detection.detector import Detector
from pedlab.storage import load, save
from pedlab.training.holdout import split
from pedlab.training.sampling import Windows
from support.job import Job


def run(job: Job) -> None:
    scenes, _ = split(job.dataset.train, job.inputs["holdout"])
    features, suppression = job.settings["features"], job.settings["suppression"]
    windows = load(job.input("windows"), Windows)
    classifier, final_windows = job.settings["training"].train(
        windows, scenes, features, suppression, job.rng("train"), job.threads
    )
    if outside := job.settings["classifier"]:
        seed = int(job.wildcards["seed"])
        classifier = outside.after(
            classifier, final_windows.positives, final_windows.negatives, seed
        )
    save(Detector(features, classifier, suppression), job.output("detector"))
    save(final_windows, job.output("windows"))
