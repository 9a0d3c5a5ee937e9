from checkout import running

from pedlab.papers.fairtrain.readings.control import compare_learners
from pedlab.reporting.tables import write_table

with running() as job:
    table = compare_learners(job["rows"][0], job["forest"], job.dataset.train, job["seed"])
    write_table(table.assign(data=f"{job.test['caveat']}, with one seed"), job.output("table"))
