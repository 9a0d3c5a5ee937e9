from math import nan

from pedlab.evaluation.measured import Measured
from pedlab.papers.fairtrain.claims import cascade_claims, lamr_claims, threshold_claims
from pedlab.papers.fairtrain.rejector_studies import Survivors, Sweep
from pedlab.reporting.claims import Claim, claims_over_seeds, claims_table
from pedlab.reporting.tidy import write_tidy
from support.fairtrain_results import by_row, facts_behind, seed_of
from support.fairtrain_rows import FIG4_ROWS
from support.job import Job
from support.papers import paper_figures, paper_rows


def run(job: Job) -> None:
    claims = claims_over_seeds(_claims(job, seed) for seed in job.settings["seeds"])
    write_tidy(claims_table(claims, job.caveat), job.output("table"))


def _claims(job: Job, seed: int) -> list[Claim]:
    paper, measured = paper_rows("fairtrain"), by_row(job.inputs["lamrs"], Measured, seed)
    lamrs = {row: each.estimate for row, each in measured.items()}
    printed = {row: paper_figures(job, "fairtrain", row).get("lamr", nan) for row in lamrs}
    claims = list(lamr_claims(lamrs, printed))
    if (sweeps := by_row(job.inputs["sweeps"], Sweep, seed)).keys() == FIG4_ROWS.keys():
        boosted, em = (sweeps[row] for row in FIG4_ROWS)
        claims += threshold_claims(boosted, em, paper["text"])
    for survivors in by_row(job.inputs["survivors"], Survivors, seed).values():
        (detector,) = (path for path in job.inputs["detectors"] if seed_of(path) == str(seed))
        facts = facts_behind(detector)
        tomek_share = facts["negatives in Tomek links"] / facts["negatives"]
        claims += cascade_claims(survivors, tomek_share, paper["text"])
    return claims
