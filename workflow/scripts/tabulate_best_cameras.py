from checkout import running

from pedlab.reporting.cameras import cameras_table
from pedlab.reporting.tidy import write_tidy

with running() as job:
    about = {"best": "The default detector"} | {name: r["about"] for name, r in job["rows"].items()}
    for split, caveat in ("test", ""), ("train", "training frames alone"):
        lamrs = {
            row: dict(zip(job["cameras"], zip(*seeds.values(), strict=True), strict=True))
            for row, seeds in job.by_row(split, tuple).items()
        }
        write_tidy(cameras_table(lamrs, about, caveat), job.output(split))
