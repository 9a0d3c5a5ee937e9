from checkout import running

from pedlab.papers.rows import Rows, ablation_table
from pedlab.recipes.scored import Scored
from pedlab.reporting.tidy import write_tidy

with running() as job:
    scenes = ["validation", "test"] if job.inputs["validation"] else ["test"]
    rows = {on: Rows(job["rows"], job.by_row(on, Scored)) for on in scenes}
    write_tidy(
        ablation_table(rows, every_row=job.wildcards["target"] == "acf"), job.output("table")
    )
