from dataclasses import replace

from checkout import running

from pedlab.datasets.download import SOURCES, download

with running() as job:
    source, folder = SOURCES[job.wildcards["data"]], job.source["folder"]
    download(
        replace(source, folder=folder.name, urls=job["addresses"] or source.urls), folder.parent
    )
    job.output("done").touch()
