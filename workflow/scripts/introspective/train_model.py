from pedlab.detection.detector import Detector
from pedlab.storage import load, save
from pedlab.training.sampling import Windows
from support.job import Job


def run(job: Job) -> None:
    features, suppression = job.settings["features"], job.settings["suppression"]
    training, windows = job.settings[job.wildcards["model"]], load(job.input("windows"), Windows)
    classifier, _ = training.train(
        windows, job.dataset.train, features, suppression, job.rng("train"), job.threads
    )
    save(Detector(features, classifier, suppression), job.output("detector"))
