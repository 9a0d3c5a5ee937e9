from pedlab.detection.detector import Detector
from pedlab.detection.timing import frames_per_second
from pedlab.evaluation.measured import Measured
from pedlab.storage import load, save
from support.job import Job


def run(job: Job) -> None:
    speed = frames_per_second(load(job.input("detector"), Detector), job.dataset.test)
    save(Measured(speed, job.caveat), job.output("speed"))
