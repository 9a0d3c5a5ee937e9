import json

from checkout import running

from pedlab.detection.detector import Detector
from pedlab.papers.introspective.results import tidy_tables
from pedlab.papers.introspective.rows import read_rows
from pedlab.recipes.scored import Scored
from pedlab.reporting.tidy import write_tidy

with running() as job:
    rows = read_rows(json.loads(job["detectors"]), job.inputs["inferences"], job.dataset)
    models, given = job.by_row("models", Detector), job.by_row("given", Scored)
    for name, table in tidy_tables(rows, models, given, job["paper"], job.test["caveat"]).items():
        write_tidy(table, job.output(name))
