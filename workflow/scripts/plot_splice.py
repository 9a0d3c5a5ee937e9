from checkout import running

from pedlab.papers.fairtrain.splice import plot_splice

with running() as job:
    job.facts["shows_images"] = True
    peopled = [scene for scene in job.dataset.train if len(scene.people)]
    plot_splice(peopled[:2], job["features"].parts[0], job.test["caveat"], job.output("figure"))
