"""Table I, and what there is to say of each fitted model."""

from collections.abc import Iterable, Mapping

import pandas as pd

from pedlab.papers.introspective.rows import Row
from pedlab.papers.rows import Figures
from pedlab.reporting.tables import result


def scale_of(metric: str) -> int:
    return 100 if metric == "lamr" else 1


def table1(rows: Iterable[Row], paper: Figures, caveat: str) -> pd.DataFrame:
    return pd.DataFrame(
        {"detector": row.detector, "correction": row.correction, "metric": metric}
        | result(estimate, caveat, paper.get(row.name, {}).get(metric), scale_of(metric))
        for row in rows
        for metric, estimate in row.metrics.items()
    )


def seeds_table(rows: Iterable[Row], caveat: str) -> pd.DataFrame:
    """The values that Table I averages."""
    return pd.DataFrame(
        {"detector": row.detector, "correction": row.correction, "metric": metric, "seed": row.seed}
        | result(estimate, caveat, scale=scale_of(metric))
        for first in rows
        for row in (first, *first.repeats)
        for metric, estimate in row.metrics_of_seed.items()
    )


def models_table(facts: Mapping[tuple[str, str], Mapping[str, float]], caveat: str) -> pd.DataFrame:
    """From the facts of each model and seed."""
    rows = [
        (model, fact, seed, value, caveat)
        for (model, seed), each in facts.items()
        for fact, value in each.items()
    ]
    return pd.DataFrame(rows, columns=["model", "fact", "seed", "measured", "data"])
