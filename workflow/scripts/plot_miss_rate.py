from pedlab.reporting.miss_rate_plot import plot_miss_rates
from pedlab.reporting.tidy import read_tidy
from support.job import Job


def run(job: Job) -> None:
    plot_miss_rates(read_tidy(job.input("curves")), job.output("figure"))
