from checkout import running

from pedlab.papers.fairtrain.claims import claims_of_seed
from pedlab.papers.fairtrain.rejector_studies import Survivors, ThresholdCurve
from pedlab.recipes.scored import Scored
from pedlab.reporting.claims import claims_over_seeds, claims_table
from pedlab.reporting.tidy import write_tidy
from pedlab_jobs.records import facts_behind

with running() as job:
    results = (
        job.by_row("scored", Scored),
        job.by_row("curves", ThresholdCurve),
        job.by_row("survivors", Survivors),
    )
    facts = {seed: facts_behind(path) for _, seed, path in job.runs("survivors")}
    claims = claims_over_seeds(
        claims_of_seed(seed, *results, facts.get(seed, {}), job["paper"], job["text"])
        for seed in map(str, job["seeds"])
    )
    write_tidy(claims_table(claims, job.test["caveat"]), job.output("table"))
