from pedlab.reporting.reliability_plot import plot_reliability
from pedlab.reporting.tidy import read_tidy
from support.job import Job


def run(job: Job) -> None:
    plot_reliability(read_tidy(job.input("bins")), job.output("figure"))
