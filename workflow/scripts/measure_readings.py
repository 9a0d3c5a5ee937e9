import sys
from pathlib import Path

from checkout import running

from pedlab.datasets.coco import Coco
from pedlab.papers.fairtrain.readings.design import Design
from pedlab.papers.fairtrain.readings.measuring import camera_scenes, measure
from pedlab.storage import save

with running() as job:
    design, rows = Design.of(job["choices"]), job["rows"]
    folder = Path(job.config["data"], job.config["readings"]["cameras"]).expanduser()
    frames = {
        name: Coco().read(folder / name).train[:: job["frame_step"]] for name in job["cameras"]
    }
    cameras = camera_scenes(frames, rows[0]["features"].window.person_height)
    if not cameras:
        print(
            f"Warning: no camera frames in {folder}; the hold-out alone validates.", file=sys.stderr
        )
    selection = design.pools[int(job.wildcards["pool"])]
    measures = measure(design, selection, rows, job.dataset, cameras, job.seed, job.threads)
    job.facts["camera frames"] = len(cameras)
    save(measures, job.output("measures"))
