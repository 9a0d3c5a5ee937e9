from collections import defaultdict

from checkout import running

from pedlab.reporting.cameras import cameras_table
from pedlab.reporting.tidy import write_tidy

with running() as job:
    lamrs: dict[str, dict[str, tuple]] = defaultdict(dict)
    for path, seeds in zip(job.inputs["lamrs"], job.load_all("lamrs", tuple), strict=True):
        lamrs[path.parent.name][path.stem] = seeds
    caveat = "training frames alone" * (job.wildcards["target"] == "camera_trials")
    write_tidy(cameras_table(lamrs, job["about"], caveat), job.output("table"))
