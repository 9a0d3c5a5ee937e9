from pedlab.papers.fairtrain.curves import plot_validation_sizes
from pedlab.reporting.tidy import read_tidy
from support.job import Job


def run(job: Job) -> None:
    plot_validation_sizes(read_tidy(job.input("table")), job.output("figure"))
