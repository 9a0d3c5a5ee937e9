from checkout import running

from pedlab.evaluation.measured import Measured
from pedlab.papers.comparison import compare
from pedlab.recipes.scored import Scored
from pedlab.reporting.tidy import write_tidy

with running() as job:
    paper = {"best": job["paper"].get("adaboost platt", {})}
    speeds, rivals = job.by_row("speed", Measured), job.by_row("acf", Scored)
    for name, table in compare(job.by_row("scored", Scored), paper, speeds, rivals).items():
        write_tidy(table, job.output(name))
