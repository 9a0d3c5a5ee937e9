"""The tidy tables of the targets `acf` and `best`: each model's metrics, curve and reliability."""

from collections.abc import Mapping

import pandas as pd

from pedlab.evaluation.measured import Measured
from pedlab.recipes.scored import Scored
from pedlab.reporting.runs import Runs, metrics_table, miss_rate_curves, reliability_tables
from pedlab.reporting.tables import result

Models = Mapping[str, Mapping[str, Scored]]
"""By model, then by seed."""


def compare(
    models: Models,
    paper: Mapping[str, Mapping[str, float]],
    speeds: Mapping[str, Mapping[str, Measured]] | None = None,
    rivals: Models | None = None,
) -> dict[str, pd.DataFrame]:
    """`table`, `curves` and `bins`. Rivals appear among the curves alone."""
    runs = _runs(models)
    caveat = next(each.caveat for seeds in models.values() for each in seeds.values())
    rates = [
        {"experiment": name, "metric": "frames_per_second", "seed": seed}
        | result(speed.estimate, caveat)
        for name, seeds in (speeds or {}).items()
        for seed, speed in seeds.items()
    ]
    return {
        "table": pd.DataFrame([*metrics_table(runs, paper, caveat).to_dict("records"), *rates]),
        "curves": miss_rate_curves({**runs, **_runs(rivals or {})}, caveat),
        "bins": reliability_tables(runs, caveat),
    }


def _runs(models: Models) -> Runs:
    return {
        name: {seed: each.matches for seed, each in seeds.items()} for name, seeds in models.items()
    }
