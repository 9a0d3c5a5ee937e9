from checkout import running

from pedlab.papers.fairtrain.pipeline import trace_steps
from pedlab.reporting.tidy import write_tidy
from pedlab_jobs.records import lineage

with running() as job:
    steps = trace_steps(lineage(job.inputs["detector"]))
    write_tidy(steps.assign(data=job.test["caveat"]), job.output("table"))
