import pandas as pd

from pedlab.papers.fairtrain.rejector_studies import Sweep
from pedlab.reporting.seeds import over_seeds
from pedlab.reporting.tables import result
from pedlab.reporting.tidy import write_tidy
from support.fairtrain_results import by_row
from support.fairtrain_rows import FIG4_ROWS
from support.job import Job


def run(job: Job) -> None:
    table, by_seed = [], [by_row(job.inputs["sweeps"], Sweep, n) for n in job.settings["seeds"]]
    for row, first in by_seed[0].items():
        test, holdout = (
            list(map(over_seeds, zip(*(getattr(each[row], on) for each in by_seed), strict=True)))
            for on in ("test", "holdout")
        )
        picked = min(range(len(holdout)), key=lambda index: holdout[index].value)
        table += [
            {"detector": FIG4_ROWS[row], "scenes": scenes, "threshold": first.thresholds[index]}
            | {"note": "picked by the hold-out" if index == picked else ""}
            | result(lamr, job.caveat, scale=100)
            for scenes, lamrs in (("test", test), ("hold-out", holdout))
            for index, lamr in enumerate(lamrs)
        ]
    write_tidy(pd.DataFrame(table), job.output("table"))
