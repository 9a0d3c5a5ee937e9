import json

from checkout import running

from pedlab.core.errors import PedlabError
from pedlab.recipes.caveats import data_caveat
from pedlab_recipes.files import files_of

with running() as job:
    dataset, part, folder = job.dataset, job.wildcards["part"], job.source["folder"]
    if part == "test" and not dataset.test:
        raise PedlabError(f"{folder} has no test scenes; set its reader's test_share")
    if job.params["files"]:
        hashed = {(folder / name).resolve() for name in files_of(job.source, part)}
        for path in dataset.files("test" if part == "test" else "train"):
            if path.resolve() not in hashed:
                raise PedlabError(
                    f"the {part} scenes are read from {path}, where a change would go unnoticed; "
                    f"give the data set a `folder` that holds it, and `{part}` patterns to match"
                )
    counts = {what: vars(count) for what, count in dataset.counts.items()}
    job.facts |= {"synthetic": dataset.synthetic, "counts": counts}
    summary = {"name": dataset.name, "caveat": data_caveat(dataset, job["scale"])}
    job.output("summary").write_text(json.dumps(summary | job.params) + "\n", encoding="utf-8")
