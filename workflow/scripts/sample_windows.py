from pedlab.storage import save
from pedlab.training.holdout import split
from pedlab.training.sampling import Windows, random_boxes, sample_negatives, sample_positives
from support.job import Job


def run(job: Job) -> None:
    scenes, _ = split(job.dataset.train, job.inputs["holdout"])
    features, random = job.settings["features"], job.settings["random_negatives"]
    total, per_image = random["negatives"], random["per_image"]
    positives = sample_positives(scenes, features, job.threads)
    negatives = sample_negatives(
        scenes, features, random_boxes(per_image), total, per_image, job.rng("sample"), job.threads
    )
    save(Windows(positives, negatives), job.output("windows"))
