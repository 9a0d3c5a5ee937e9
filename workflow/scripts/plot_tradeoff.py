from checkout import running

from pedlab.reporting.tidy import read_tidy
from pedlab.reporting.tradeoff_plot import plot_tradeoff

with running() as job:
    plot_tradeoff(read_tidy(job.inputs["table"][0]), job.output("figure"))
