import pandas as pd

from pedlab.detection.rejector_studies import Sweep
from pedlab.reporting.tables import result
from pedlab.reporting.tidy import write_tidy
from support.fairtrain_results import by_row
from support.fairtrain_rows import FIG4_ROWS
from support.job import Job


def run(job: Job) -> None:
    table = []
    for row, sweep in by_row(job.inputs["sweeps"], Sweep).items():
        picked = min(range(len(sweep.holdout)), key=lambda index: sweep.holdout[index].value)
        table += [
            {"detector": FIG4_ROWS[row], "scenes": scenes, "threshold": sweep.thresholds[index]}
            | {"note": "picked by the hold-out" if index == picked else ""}
            | result(lamr, job.caveat, scale=100)
            for scenes, lamrs in (("test", sweep.test), ("hold-out", sweep.holdout))
            for index, lamr in enumerate(lamrs)
        ]
    write_tidy(pd.DataFrame(table), job.output("table"))
