from checkout import running

from pedlab.papers.fairtrain.curves import plot_validation_sizes
from pedlab.reporting.tidy import read_tidy

with running() as job:
    plot_validation_sizes(read_tidy(job.inputs["table"][0]), job.output("figure"))
