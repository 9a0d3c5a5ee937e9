from pedlab.datasets.synthetic import write_demo
from pedlab.datasets.synthetic_videos import write_caltech_demo, write_pets_demo
from support.job import Job


def run(job: Job) -> None:
    drawing = dict(job.settings["drawing"])
    write_demo(job.output("folder"), negatives=drawing.pop("empty_scenes"), **drawing)
    write_caltech_demo(job.output("folder"), drawing["seed"])
    write_pets_demo(job.output("folder"), drawing["seed"])
