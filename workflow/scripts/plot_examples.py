import json

from checkout import running

from pedlab.papers.introspective.examples import plot_false_positives, plot_outcomes
from pedlab.papers.introspective.rows import read_rows

with running() as job:
    job.facts["shows_images"] = True
    rows = read_rows(json.loads(job["detectors"]), job.inputs["inferences"], job.dataset)
    if job.wildcards["figure"] == "1":
        plot_outcomes(rows[0], job.dataset.test, job.test["caveat"], job.output("figure"))
    else:
        in_paper = [row for row in rows if row.in_paper]
        plot_false_positives(in_paper, job.dataset.test, job.test["caveat"], job.output("figure"))
