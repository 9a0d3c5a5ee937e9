from checkout import running

from pedlab.papers.introspective.plots import plot_det, plot_entropies, plot_reliabilities
from pedlab.reporting.tidy import read_tidy

with running() as job:
    curves, path = read_tidy(job.inputs["table"][0]), job.output("figure")
    match job.wildcards["figure"]:
        case "3":
            plot_det(curves, path)
        case "4":
            plot_entropies(curves, path)
        case "5":
            plot_reliabilities(curves, path, "detections", lowest=0.5)
        case "6":
            plot_reliabilities(curves, path, "raw windows", lowest=0)
