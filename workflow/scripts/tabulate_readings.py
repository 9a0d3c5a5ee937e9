from checkout import running

from pedlab.papers.fairtrain.readings.design import Design
from pedlab.papers.fairtrain.readings.measuring import Measures
from pedlab.papers.fairtrain.readings.results import Results
from pedlab.reporting.tables import write_table

with running() as job:
    design, measures = Design.of(job["choices"]), [*job.load_all("measures", Measures)]
    results = Results(design, measures, job["paper"], job.test["caveat"])
    write_table(results.every_reading(), job.output("readings"))
    write_table(results.effects(), job.output("effects"))
    write_table(results.verdicts(), job.output("verdicts"))
    write_table(results.best(), job.output("best"))
