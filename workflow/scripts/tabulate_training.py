import pandas as pd

from checkout import running

from pedlab.reporting.tidy import write_tidy
from pedlab_jobs.records import facts_behind

with running() as job:
    facts = [
        (row, seed, quantity, value)
        for row, seed, path in job.runs("detectors")
        for quantity, value in facts_behind(path).items()
    ]
    table = pd.DataFrame(facts, columns=["row", "seed", "quantity", "measured"])
    write_tidy(table.assign(data=job.test["caveat"]), job.output("table"))
