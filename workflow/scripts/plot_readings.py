from checkout import running

from pedlab.papers.fairtrain.readings.plot import plot_readings
from pedlab.reporting.tidy import read_tidy

with running() as job:
    tables = {name: read_tidy(path) for name, (path,) in job.inputs.items()}
    plot_readings(**tables, path=job.output("figure"))
