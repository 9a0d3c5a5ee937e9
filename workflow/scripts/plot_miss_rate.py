from checkout import running

from pedlab.reporting.miss_rate_plot import plot_miss_rates
from pedlab.reporting.tidy import read_tidy

with running() as job:
    plot_miss_rates(read_tidy(job.inputs["table"][0]), job.output("figure"))
