from checkout import running

from pedlab.papers.comparison import compare
from pedlab.recipes.scored import Scored
from pedlab.reporting.tidy import write_tidy

with running() as job:
    given = {name: {"": scored["0"]} for name, scored in job.by_row("given", Scored).items()}
    paper = {"acf": job["paper"].get("adaboost platt", {})}
    for name, table in compare(job.by_row("scored", Scored) | given, paper).items():
        write_tidy(table, job.output(name))
