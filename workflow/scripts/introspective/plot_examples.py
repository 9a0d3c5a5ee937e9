from pedlab.papers.introspective.examples import plot_false_positives, plot_outcomes
from pedlab.papers.introspective.rows import read_rows
from support.job import Job


def run(job: Job) -> None:
    job.shows_images = True
    rows = read_rows(job.settings["detectors"], job.inputs["surveys"], job.dataset)
    if job.wildcards["figure"] == "1":
        plot_outcomes(rows[0], job.dataset.test, job.caveat, job.output("figure"))
    else:
        in_paper = [row for row in rows if row.in_paper]
        plot_false_positives(in_paper, job.dataset.test, job.caveat, job.output("figure"))
