from pedlab.reporting.tables import write_table
from pedlab.reporting.tidy import read_tidy
from support.job import Job


def run(job: Job) -> None:
    for path in job.outputs["rendered"]:
        write_table(read_tidy(job.input("table")), path)
