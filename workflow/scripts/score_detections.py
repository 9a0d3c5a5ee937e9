from pedlab.evaluation.scoring import match_test
from pedlab.formats.csv_reader import read_detections
from pedlab.reporting.runs import metrics_table, miss_rate_curves, reliability_tables
from pedlab.reporting.tidy import write_tidy
from support.job import Job
from support.papers import paper_figures


def run(job: Job) -> None:
    scenes, paths = job.dataset.test, iter(job.inputs["detections"])
    runs = {
        experiment: {
            seed: match_test(job.dataset, read_detections(next(paths), scenes)) for seed in seeds
        }
        for experiment, seeds in job.settings["runs"].items()
    }
    papers = {"acf": paper_figures("introspective", "adaboost platt")}
    write_tidy(metrics_table(runs, papers, job.caveat), job.output("table"))
    write_tidy(miss_rate_curves(runs, job.caveat), job.output("curves"))
    write_tidy(reliability_tables(runs, job.caveat), job.output("bins"))
