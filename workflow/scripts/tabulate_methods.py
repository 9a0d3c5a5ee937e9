from checkout import running

from pedlab.evaluation.measured import Measured
from pedlab.papers.fairtrain.tables import methods_table
from pedlab.papers.rows import Rows
from pedlab.recipes.scored import Scored
from pedlab.reporting.tidy import write_tidy

with running() as job:
    columns = {}
    for data in ("", "caltech_"):
        columns[f"{data}lamr"] = Rows(job[f"{data}rows"], job.by_row(f"{data}lamr", Scored))
        columns[f"{data}fps"] = Rows(job[f"{data}rows"], job.by_row(f"{data}fps", Measured))
    table = methods_table(columns, job["labels"], job.test["name"], job["paper"], job["quotes"])
    write_tidy(table, job.output("table"))
