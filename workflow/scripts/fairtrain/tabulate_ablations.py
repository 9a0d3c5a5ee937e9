import pandas as pd

from pedlab.papers.fairtrain.cells import cell
from pedlab.reporting.tidy import write_tidy
from support.fairtrain_results import outcome
from support.fairtrain_rows import ablation_rows
from support.job import Job


def run(job: Job) -> None:
    table = pd.DataFrame(
        {"row": name, "change": job.settings["rows"][name]["about"]}
        | cell(outcome(job, "lamrs", name), None, 100)
        for name in ablation_rows(job.settings)
    )
    write_tidy(table, job.output("table"))
