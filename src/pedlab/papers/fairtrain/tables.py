"""The tidy tables behind Tables 1 and 2 and Figs. 2 and 4."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from pedlab.papers.fairtrain.rejector_studies import ThresholdCurve
from pedlab.papers.rows import Figures, Result, Rows, not_run
from pedlab.reporting.seeds import over_seeds
from pedlab.reporting.tables import result


def runs_table(lamrs: Rows, paper: Figures) -> pd.DataFrame:
    """Table 1. Its rows are named like `run1`, or `run6_lamr` with their objective."""
    table = []
    for name, row in lamrs.settings.items():
        number, _, objective = name.removeprefix("run").partition("_")
        final = row.get("learner") or "adaboost"
        keys = {
            "run": number,
            "validation_size": row["validation_size"],
            "rejectors": row["rejectors"],
            "final_classifier": final if row["optimiser"] == "bootstrapped" else f"EM, {final}",
            "objective": objective,
        }
        table.append(keys | lamrs.cell(name, paper.get(name, {}).get("lamr")))
    return pd.DataFrame(table)


def methods_table(
    columns: Mapping[str, Rows],
    labels: Mapping[str, str],
    dataset: str,
    paper: Figures,
    quotes: Figures,
) -> pd.DataFrame:
    """Table 2. `columns` are by metric: `lamr`, `fps`, `caltech_lamr`, `caltech_fps`."""
    table = []
    for metric, rows in columns.items():
        unit, scale = ("LAMR", 100) if metric.endswith("lamr") else ("frames a second", 1)
        keys = {"data_set": "Caltech" if metric.startswith("caltech") else dataset, "metric": unit}
        for name, method in labels.items():
            printed = paper.get(name, {}).get(metric)
            table.append(keys | {"method": method} | rows.cell(name, printed, scale))
        table += [
            keys | {"method": method} | not_run("quoted from the paper", figures[metric])
            for method, figures in quotes.items()
            if metric in figures
        ]
    return pd.DataFrame(table)


def seeds_table(lamrs: Mapping[str, Mapping[str, Result]]) -> pd.DataFrame:
    """Each seed's own LAMR. `lamrs` are by row, then by seed."""
    return pd.DataFrame(
        {"row": row, "seed": seed} | result(lamr.estimate, lamr.caveat, scale=100)
        for row, seeds in lamrs.items()
        for seed, lamr in seeds.items()
    )


def validation_sizes_table(lamrs: Rows) -> pd.DataFrame:
    table = pd.DataFrame(
        {"detector": "HOG with plain bootstrapping", "validation_size": row["validation_size"]}
        | lamrs.cell(name)
        for name, row in lamrs.settings.items()
    )
    return table.sort_values("validation_size")


def thresholds_table(
    curves: Mapping[str, Mapping[str, ThresholdCurve]], labels: Mapping[str, str], caveat: str
) -> pd.DataFrame:
    """`curves` are by row, then by seed."""
    table = []
    for row, by_seed in curves.items():
        seeds = list(by_seed.values())
        test, holdout = (
            list(map(over_seeds, zip(*(getattr(each, on) for each in seeds), strict=True)))
            for on in ("test", "holdout")
        )
        picked = np.argmin([lamr.value for lamr in holdout])
        table += [
            {"detector": labels[row], "scenes": scenes, "threshold": seeds[0].thresholds[index]}
            | {"note": "picked by the hold-out" if index == picked else ""}
            | result(lamr, caveat, scale=100)
            for scenes, lamrs in (("test", test), ("hold-out", holdout))
            for index, lamr in enumerate(lamrs)
        ]
    return pd.DataFrame(table)
