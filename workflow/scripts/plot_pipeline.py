from checkout import running

from pedlab.papers.fairtrain.pipeline import plot_pipeline
from pedlab.reporting.tidy import read_tidy

with running() as job:
    plot_pipeline(read_tidy(job.inputs["table"][0]), job.output("figure"))
