from pedlab.papers.fairtrain.pipeline import plot_pipeline
from pedlab.reporting.tidy import read_tidy
from support.job import Job


def run(job: Job) -> None:
    plot_pipeline(read_tidy(job.input("table")), job.output("figure"))
