from pedlab.datasets.synthetic import write_demo
from support.job import Job


def run(job: Job) -> None:
    drawing = dict(job.settings["drawing"])
    write_demo(job.output("folder"), negatives=drawing.pop("empty_scenes"), **drawing)
