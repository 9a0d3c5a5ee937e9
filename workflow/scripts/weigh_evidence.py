from checkout import running

from pedlab.detection.detector import Detector
from pedlab.detection.review_cascade import ReviewCascade
from pedlab.recipes.best import weigh_evidence
from pedlab.recipes.caveats import data_caveat
from pedlab.recipes.scored import Scored
from pedlab.storage import save

with running() as job:
    stages = job.load("cascade", Detector), job.load_any("review", ReviewCascade)
    held_out = job.holdout.validation_scenes(job.dataset.train)
    detector, matches = weigh_evidence(job["use"], *stages, held_out, job.seed, job.threads)
    save(detector, job.output("detector"))
    save(Scored(matches, data_caveat(job.dataset, job.source["scale"])), job.output("validation"))
