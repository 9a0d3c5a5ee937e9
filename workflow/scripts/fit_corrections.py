from checkout import running

from pedlab.detection.detector import Detector
from pedlab.papers.introspective.corrections import held_out_corrections
from pedlab.recipes.introspective import with_drift
from pedlab.storage import save

with running() as job:
    model = with_drift(job.load("holdout_model", Detector), job["drift"])
    fitted, share = held_out_corrections(model, job.dataset, job.holdout, job.threads)
    job.facts["share of people with a box"] = share
    save(fitted, job.output("corrections"))
