from pathlib import Path

from checkout import running

from pedlab.evaluation.scoring import match_test, scale_heights
from pedlab.formats.results import read_detections, read_results
from pedlab.recipes.scored import Scored
from pedlab.storage import save

with running() as job:
    if given := job["given"]:
        options = {
            key: given.get(key)
            for key in ("person_class", "box_format", "score_column", "image_ids")
        }
        found = read_results(
            Path(given["path"]).expanduser(), job.dataset, given.get("format"), **options
        )
        found = scale_heights(found, given.get("height_scale", 1))
    else:
        found = read_detections(job.inputs["detections"][0])
    save(Scored(match_test(job.dataset, found), job.test["caveat"]), job.output("scored"))
