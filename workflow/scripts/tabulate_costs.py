from pathlib import Path

from checkout import running

from pedlab.reporting.costs import Cost, cost_table
from pedlab.reporting.tables import write_table
from pedlab_jobs.records import lineage

with running() as job:
    records = lineage(job.inputs["results"])
    makers = {path: f"{record['rule']} {record['wildcards']}" for path, record in records.items()}
    keys = "rule", "seconds", "cpu_seconds", "peak_mb", "threads"
    costs = {
        makers[path]: Cost(
            **{key: record[key] for key in keys},
            after=frozenset(makers[Path(source)] for source in record["inputs"]),
        )
        for path, record in records.items()
    }
    cpus = " and ".join(sorted({record["cpu"] for record in records.values()}))
    write_table(
        cost_table(costs).assign(data=f"{job.test['caveat']}, CPU {cpus}"), job.output("table")
    )
