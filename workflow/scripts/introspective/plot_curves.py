from collections.abc import Callable
from functools import partial

from pedlab.papers.introspective.plots import plot_det, plot_entropies, plot_reliabilities
from pedlab.reporting.tidy import read_tidy
from support.job import Job

_PLOTS: dict[str, Callable[..., None]] = {
    "3": plot_det,
    "4": plot_entropies,
    "5": partial(plot_reliabilities, counted="detections", lowest=0.5),
    "6": partial(plot_reliabilities, counted="raw windows", lowest=0),
}


def run(job: Job) -> None:
    _PLOTS[job.wildcards["figure"]](read_tidy(job.input("curves")), job.output("figure"))
