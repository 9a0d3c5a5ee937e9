from checkout import running

from pedlab.detection.detector import Detector
from pedlab.papers.fairtrain.rejector_studies import count_survivors
from pedlab.storage import save

with running() as job:
    detector = job.load("detector", Detector)
    save(count_survivors(detector, job.dataset.test, job.threads), job.output("survivors"))
