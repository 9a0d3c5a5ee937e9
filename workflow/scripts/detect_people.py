from pedlab.detection.detector import Detector
from pedlab.detection.tables import detect_each
from pedlab.formats.csv_writer import write_detections
from pedlab.storage import load
from support.job import Job


def run(job: Job) -> None:
    detector = load(job.input("detector"), Detector)
    write_detections(job.output("detections"), detect_each(detector, job.dataset.test, job.threads))
