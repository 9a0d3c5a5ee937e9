from checkout import running

from pedlab.papers.rendering import render
from pedlab.reporting.provenance import out_of_date
from pedlab_jobs.hashes import PINS

with running() as job:
    (table,) = job.inputs["table"]
    is_cited = (table.parent / "provenance.json").exists()
    notice = out_of_date(table.parent, PINS) if is_cited else ""
    render(table, *job.outputs["rendered"], job.output("page"), notice=notice)
