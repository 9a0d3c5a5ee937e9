from checkout import running

from pedlab.detection.detector import Detector
from pedlab.detection.timing import frames_per_second
from pedlab.evaluation.measured import Measured
from pedlab.storage import save

with running() as job:
    speed = frames_per_second(job.load("detector", Detector), job.dataset.test)
    save(Measured(speed, job.test["caveat"]), job.output("speed"))
