import pandas as pd

from pedlab.papers.fairtrain.cells import cell
from pedlab.reporting.tidy import write_tidy
from support.fairtrain_results import outcome
from support.fairtrain_rows import TABLE2_ROWS
from support.job import Job
from support.papers import paper_figures, paper_rows

_COLUMNS = {  # by the paper's metric: the rule's input, the data set and the unit
    "lamr": ("lamrs", None, "LAMR"),
    "fps": ("speeds", None, "frames a second"),
    "caltech_lamr": ("caltech_lamrs", "caltech", "LAMR"),
    "caltech_fps": ("caltech_speeds", "caltech", "frames a second"),
}


def run(job: Job) -> None:
    table = []
    for metric, (inputs, dataset, unit) in _COLUMNS.items():
        keys = {"data_set": "Caltech" if dataset else job.dataset.name, "metric": unit}
        for row, method in TABLE2_ROWS.items():
            paper, scale = (
                paper_figures(job, "fairtrain", row).get(metric),
                100 if unit == "LAMR" else 1,
            )
            table.append(
                keys | {"method": method} | cell(outcome(job, inputs, row, dataset), paper, scale)
            )
        for method, figures in paper_rows("fairtrain quotes").items():
            if metric in figures:
                table.append(
                    keys | {"method": method} | cell("quoted from the paper", figures[metric])
                )
    write_tidy(pd.DataFrame(table), job.output("table"))
