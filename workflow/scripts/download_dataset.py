from dataclasses import replace

from pedlab.datasets.download import SOURCES, download
from support.job import Job


def run(job: Job) -> None:
    source = SOURCES[job.wildcards["data"]]
    urls = job.settings["addresses"] or source.urls
    download(replace(source, folder=job.folder.name, urls=urls), job.folder.parent)
    job.output("done").touch()
