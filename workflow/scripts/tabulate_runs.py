from checkout import running

from pedlab.papers.fairtrain.tables import runs_table
from pedlab.papers.rows import Rows
from pedlab.recipes.scored import Scored
from pedlab.reporting.tidy import write_tidy

with running() as job:
    lamrs = Rows(job["rows"], job.by_row("scored", Scored))
    write_tidy(runs_table(lamrs, job["paper"]), job.output("table"))
