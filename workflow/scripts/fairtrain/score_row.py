from pedlab.evaluation.bootstrap import estimate
from pedlab.evaluation.measured import Measured
from pedlab.evaluation.miss_rate import weighted_lamr
from pedlab.evaluation.scoring import match_test
from pedlab.formats.csv_reader import read_detections
from pedlab.storage import save
from support.job import Job


def run(job: Job) -> None:
    matches = match_test(job.dataset, read_detections(job.input("detections"), job.dataset.test))
    save(Measured(estimate(weighted_lamr, matches), job.caveat), job.output("lamr"))
