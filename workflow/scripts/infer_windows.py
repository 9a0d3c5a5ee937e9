from checkout import running

from pedlab.detection.detector import Detector
from pedlab.papers.introspective.corrections import FITTED
from pedlab.papers.introspective.inference import Inference
from pedlab.recipes.introspective import with_drift

with running() as job:
    fitted = dict(zip(FITTED, job.load_any("corrections", tuple) or (), strict=False))
    detector = with_drift(job.load("detector", Detector), job["drift"])
    rescorer = job.load_any("rescorer", Detector)
    inference = Inference.of(detector, job["corrections"], fitted, rescorer, job["sampled_share"])
    for name, table in inference.tables(job.dataset.test, job.shard, job.seed).items():
        table.to_csv(job.output(name), index=False, lineterminator="\n")
