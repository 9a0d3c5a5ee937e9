from pathlib import Path

from pedlab.evaluation.scoring import match_test, scale_heights
from pedlab.formats.results import read_results
from pedlab.reporting.runs import metrics_table, miss_rate_curves, reliability_tables
from pedlab.reporting.tidy import write_tidy
from support.job import Job
from support.papers import paper_figures


def run(job: Job) -> None:
    dataset, paths = job.dataset, iter(job.inputs["detections"])
    runs = {
        experiment: {
            str(seed): match_test(dataset, read_results(next(paths), dataset)) for seed in seeds
        }
        for experiment, seeds in job.settings["runs"].items()
    }
    for name, entry in job.settings["detections"].items():
        path = Path(entry["path"]).expanduser()
        found = read_results(path, dataset, entry.get("format"), entry.get("person_class"))
        runs[name] = {"": match_test(dataset, scale_heights(found, entry.get("height_scale", 1)))}
    papers = {"acf": paper_figures(job, "introspective", "adaboost platt")}
    write_tidy(metrics_table(runs, papers, job.caveat), job.output("table"))
    write_tidy(miss_rate_curves(runs, job.caveat), job.output("curves"))
    write_tidy(reliability_tables(runs, job.caveat), job.output("bins"))
