from checkout import running

from pedlab.detection.detector import Detector
from pedlab.detection.tables import detect_each
from pedlab.formats.csv_writer import write_detections

with running() as job:
    detector = job.load("detector", Detector).from_height(job.dataset.min_height)
    scenes = job.shard.of(job.dataset.test)
    write_detections(job.output("detections"), detect_each(detector, scenes, job.threads))
