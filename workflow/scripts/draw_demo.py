from checkout import running

from pedlab.datasets.synthetic import write_demo
from pedlab.datasets.synthetic_videos import write_caltech_demo, write_pets_demo

with running() as job:
    drawing, folder = job["drawing"], job.output("folder")
    write_demo(folder, negatives=drawing.pop("empty_scenes"), **drawing)
    write_caltech_demo(folder, drawing["seed"])
    write_pets_demo(folder, drawing["seed"])
