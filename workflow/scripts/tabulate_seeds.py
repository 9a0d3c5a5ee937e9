from checkout import running

from pedlab.papers.fairtrain.tables import seeds_table
from pedlab.recipes.scored import Scored
from pedlab.reporting.tidy import write_tidy

with running() as job:
    write_tidy(seeds_table(job.by_row("scored", Scored)), job.output("table"))
