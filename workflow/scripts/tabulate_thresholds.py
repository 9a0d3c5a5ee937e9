from checkout import running

from pedlab.papers.fairtrain.rejector_studies import ThresholdCurve
from pedlab.papers.fairtrain.tables import thresholds_table
from pedlab.reporting.tidy import write_tidy

with running() as job:
    curves = job.by_row("curves", ThresholdCurve)
    write_tidy(thresholds_table(curves, job["labels"], job.test["caveat"]), job.output("table"))
