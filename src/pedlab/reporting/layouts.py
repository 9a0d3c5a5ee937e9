"""How the tidy tables that belong to no one paper are laid out for reading."""

from collections.abc import Callable

import pandas as pd

from pedlab.reporting.cells import FIGURES, bracketed, headed, label, metric_label, pivot
from pedlab.reporting.sheets import Panel, Sheet

Layout = Callable[[pd.DataFrame], Sheet]
"""From `cells.as_text` of a tidy table to its sheet."""

INTERVALS = "Brackets hold 95% intervals."


def listing(text: pd.DataFrame) -> Sheet:
    """Any table, row for row."""
    return Sheet([Panel(headed(text, list(text)))])


def metrics(text: pd.DataFrame) -> Sheet:
    """For each experiment, its metrics down the side and its seeds across."""
    panels = []
    for experiment, rows in text.groupby("experiment", sort=False):
        rows = rows.assign(metric=rows["metric"].map(metric_label))
        seeds = ("Seed " + rows["seed"]).replace("Seed mean", "Mean")
        cells = bracketed(rows["measured"], rows["low_to_high"])
        wide = pivot(rows, {"metric": "Metric", "paper": "Paper"}, seeds, cells)
        panels.append(Panel(wide, label(experiment) if text["experiment"].nunique() > 1 else ""))
    return Sheet(panels, [INTERVALS])


def ablations(text: pd.DataFrame) -> Sheet:
    """Each row's LAMR and its difference from its parent, on each set of scenes."""
    text = text.assign(**{key: "" for key in ("parent", "note", "lamr_on") if key not in text})
    text[["row", "parent"]] = text[["row", "parent"]].map(label)
    keys = {key: label(key) for key in ("row", "change", "parent", "note")}
    text["lamr"] = bracketed(text["measured"], text["low_to_high"])
    headings = FIGURES | {"lamr": "LAMR (%)"}
    long = text.melt([*keys, "lamr_on"], ["lamr", "seed_range", "difference"], ignore_index=False)
    long = long.sort_index(kind="stable").reset_index(drop=True)
    across = (long["variable"].map(headings) + ", " + long["lamr_on"]).str.removesuffix(", ")
    return Sheet([Panel(pivot(long, keys, across, long["value"]))], [INTERVALS])


def cameras(text: pd.DataFrame) -> Sheet:
    """Each row's LAMR on each camera, then their mean."""
    cells = bracketed(text["measured"], text["low_to_high"])
    return Sheet([Panel(pivot(text, {"about": "LAMR (%)"}, text["camera"], cells))], [INTERVALS])


def claims(text: pd.DataFrame) -> Sheet:
    """Each verdict beside its claim, then the effect that decides it."""
    figures = ["paper", "measured", "low_to_high", "seed_range"]
    counts = text["verdict"].value_counts().items()
    tally = ", ".join(f"{verdict}: {count}" for verdict, count in counts).capitalize()
    return Sheet([Panel(headed(text, ["claim", "verdict", "effect", *figures]), tally)])


def costs(text: pd.DataFrame) -> Sheet:
    """A row for each rule."""
    text = text.assign(rule=text["rule"].replace("all", "whole run").map(label))
    across = text["quantity"].map(label)
    return Sheet([Panel(pivot(text, {"rule": "Step", "jobs": "Jobs"}, across, text["measured"]))])


LAYOUTS: dict[tuple[str, ...], Layout] = {
    ("experiment", "metric", "seed"): metrics,
    ("row", "change"): ablations,
    ("row", "change", "lamr_on"): ablations,
    ("row", "about", "camera"): cameras,
    ("claim", "effect", "verdict"): claims,
    ("rule", "jobs", "quantity"): costs,
}
"""By a table's key columns, apart from `note` and `parent`."""
