from pedlab.detection.detector import Detector
from pedlab.papers.introspective import curves
from pedlab.papers.introspective.claims import claims
from pedlab.papers.introspective.rows import read_rows
from pedlab.papers.introspective.table import models_table, seeds_table, table1
from pedlab.reporting.claims import claims_table
from pedlab.reporting.tables import write_table
from pedlab.reporting.tidy import write_tidy
from pedlab.storage import load
from support.job import Job
from support.papers import paper_figures


def run(job: Job) -> None:
    rows = read_rows(job.settings["detectors"], job.inputs["surveys"], job.dataset)
    paper = {row.name: paper_figures(job, "introspective", row.name) for row in rows}
    write_table(table1(rows, paper, job.caveat), job.output("table1"))
    write_table(seeds_table(rows, job.caveat), job.output("seeds"))
    write_table(claims_table(claims(rows, paper), job.caveat), job.output("claims"))

    scans = {path.stem: load(path, Detector).classifier for path in job.inputs["models"]}
    facts = {name: scan.model.facts for name, scan in scans.items() if hasattr(scan, "model")}
    write_tidy(models_table(facts, job.caveat), job.output("models"))

    in_paper = [row for row in rows if row.in_paper]
    for figure, curve, shown in (
        ("fig3", curves.det_curve, in_paper),
        ("fig4", curves.entropy_curve, in_paper),
        ("fig5", curves.detection_reliability, rows),
        ("fig6", curves.window_reliability, rows),
    ):
        write_tidy(curves.curves(curve, shown, job.caveat), job.output(figure))
