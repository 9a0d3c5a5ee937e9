import pandas as pd

from pedlab.papers.fairtrain.cells import cell
from pedlab.reporting.tidy import write_tidy
from support.fairtrain_results import outcome
from support.fairtrain_rows import TABLE1_ROWS
from support.job import Job
from support.papers import paper_figures


def run(job: Job) -> None:
    table = []
    for name in TABLE1_ROWS:
        row, (number, _, objective) = job.settings["rows"][name], name.partition("_")
        final = row.get("learner", "adaboost")
        keys = {
            "run": number.removeprefix("run"),
            "validation_size": row["validation_size"],
            "rejectors": row["rejectors"],
            "final_classifier": final if row["optimiser"] == "bootstrapped" else f"EM, {final}",
            "objective": objective,
        }
        paper = paper_figures(job, "fairtrain", name).get("lamr")
        table.append(keys | cell(outcome(job, "lamrs", name), paper, 100))
    write_tidy(pd.DataFrame(table), job.output("table"))
