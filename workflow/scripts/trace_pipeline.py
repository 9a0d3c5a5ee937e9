from pathlib import Path

import pandas as pd

from checkout import running

from pedlab.reporting.tidy import write_tidy
from pedlab_jobs.records import lineage

with running() as job:
    records = lineage(job.inputs["detector"])
    steps = {
        path: record["script"].replace("_", " ").capitalize()
        + f" {record['wildcards'].get('rejectors')}" * (record["script"] == "train_rejector")
        for path, record in records.items()
        if "seed" in record["wildcards"] and "shard" not in record["wildcards"]
    }
    edges = [
        (steps[path], steps[source])
        for path in steps
        for source in map(Path, records[path]["inputs"])
        if source in steps
    ]
    table = pd.DataFrame(edges, columns=["step", "source"])
    write_tidy(table.assign(data=job.test["caveat"]), job.output("table"))
