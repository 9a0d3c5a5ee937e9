"""The tidy tables behind a comparison of experiments, each run with one or more seeds."""

from collections.abc import Iterator, Mapping

import pandas as pd

from pedlab.evaluation.bootstrap import mean
from pedlab.evaluation.matching import Matches
from pedlab.evaluation.miss_rate import lamr, miss_rate_curve
from pedlab.evaluation.probabilities import reliability_bins
from pedlab.evaluation.summary import summarise
from pedlab.reporting.tables import result

Runs = Mapping[str, Mapping[str, Matches]]
"""By experiment, then by seed."""


def metrics_table(
    runs: Runs, papers: Mapping[str, Mapping[str, float]], caveat: str
) -> pd.DataFrame:
    """Every metric for each seed, after their mean if there are several. LAMR is in percent."""
    rows = []
    for experiment, seeds in runs.items():
        summaries = {seed: summarise(matches) for seed, matches in seeds.items()}
        for metric in next(iter(summaries.values())):
            estimates = {seed: summary[metric] for seed, summary in summaries.items()}
            if len(estimates) > 1:
                estimates = {"mean": mean(estimates.values())} | estimates
            paper, scale = papers.get(experiment, {}).get(metric), 100 if metric == "lamr" else 1
            rows += [
                {"experiment": experiment, "metric": metric, "seed": seed}
                | result(estimate, caveat, paper, scale)
                for seed, estimate in estimates.items()
            ]
    return pd.DataFrame(rows)


def miss_rate_curves(runs: Runs, caveat: str) -> pd.DataFrame:
    return pd.concat(
        miss_rate_curve(matches).assign(detector=name, lamr=lamr(matches), data=caveat)
        for name, matches in _named(runs)
    )


def reliability_tables(runs: Runs, caveat: str) -> pd.DataFrame:
    return pd.concat(
        reliability_bins(matches).assign(detector=name, data=caveat)
        for name, matches in _named(runs)
        if matches.probability is not None
    )


def _named(runs: Runs) -> Iterator[tuple[str, Matches]]:
    for experiment, seeds in runs.items():
        for seed, matches in seeds.items():
            yield (experiment if len(seeds) == 1 else f"{experiment}, seed {seed}"), matches
