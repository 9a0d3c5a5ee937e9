from pathlib import Path

from checkout import running

from pedlab.detection.shipped import open_detector
from pedlab.recipes.cameras import CameraRow
from pedlab.storage import save

with running() as job:
    cameras, camera, row = job.config["cameras"], job.wildcards["camera"], job.params["row"]
    folder, labels = (
        Path(job.config["data"], cameras[key], camera).expanduser() for key in ("folder", "labels")
    )
    start = open_detector(cameras["start"])
    run = CameraRow(folder, labels, start, row, job["least_height"], job.threads)
    measure = run.tested if job.wildcards["target"] == "cameras" else run.validated
    save(tuple(map(measure, row["seeds"])), job.output("lamrs"))
