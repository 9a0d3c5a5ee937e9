from checkout import running

from pedlab.papers.introspective.plots import PLOTS
from pedlab.reporting.tidy import read_tidy

with running() as job:
    PLOTS[job.wildcards["figure"]](read_tidy(job.inputs["table"][0]), job.output("figure"))
