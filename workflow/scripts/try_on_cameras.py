from pathlib import Path

from checkout import running

from pedlab.detection.detector import Detector
from pedlab.recipes.cameras import lamr_on, scored_frames
from pedlab.storage import save

with running() as job:
    folder = Path(job.config["data"], job.config["cameras"]["folder"]).expanduser()
    detector, split = job.load("detector", Detector), job.wildcards["split"]
    datasets = (scored_frames(folder / name, split, job["least_height"]) for name in job["cameras"])
    save(tuple(lamr_on(each, detector, job.threads) for each in datasets), job.output("lamrs"))
