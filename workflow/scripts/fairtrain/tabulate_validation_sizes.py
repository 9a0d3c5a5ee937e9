import pandas as pd

from pedlab.papers.fairtrain.cells import cell
from pedlab.reporting.tidy import write_tidy
from support.fairtrain_results import outcome
from support.fairtrain_rows import fig2_rows
from support.job import Job


def run(job: Job) -> None:
    table = pd.DataFrame(
        {"detector": "HOG with plain bootstrapping"}
        | {"validation_size": job.settings["rows"][name]["validation_size"]}
        | cell(outcome(job, "lamrs", name), None, 100)
        for name in fig2_rows(job.settings)
    )
    write_tidy(table.sort_values("validation_size"), job.output("table"))
