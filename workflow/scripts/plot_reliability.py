from checkout import running

from pedlab.reporting.reliability_plot import plot_reliability
from pedlab.reporting.tidy import read_tidy

with running() as job:
    plot_reliability(read_tidy(job.inputs["table"][0]), job.output("figure"))
