from pedlab.papers.fairtrain.splice import plot_splice
from support.job import Job


def run(job: Job) -> None:
    peopled = [scene for scene in job.dataset.train if len(scene.people)]
    job.shows_images = True
    plot_splice(peopled[:2], job.part("features").parts[0], job.caveat, job.output("figure"))
