from pedlab.detection.detector import Detector
from pedlab.papers.fairtrain.rejector_studies import count_survivors
from pedlab.storage import load, save
from support.job import Job


def run(job: Job) -> None:
    detector = load(job.input("detector"), Detector)
    save(count_survivors(detector, job.dataset.test, job.threads), job.output("survivors"))
