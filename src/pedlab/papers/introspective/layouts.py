"""Introspective Classification's tables with the paper's rows and columns."""

import pandas as pd

from pedlab.reporting.cells import bracketed, label, metric_label, pivot
from pedlab.reporting.layouts import Layout, claims
from pedlab.reporting.sheets import Panel, Sheet

_PRINTED = (
    *("tp", "fn", "fp", "precision", "recall", "auc"),
    *("introspective_mse", "cpu_seconds_a_frame"),
)
_NAMES = {
    "adaboost_se_gp": "AdaBoost then SE-GP",
    "modified_adaboost": "AdaBoost with test drift",
    "random_se_gp": "SE-GP on random windows",
    "random_linear_gp": "Linear GP on random windows",
    "crossfitted_platt": "Platt, cross-fitted",
    "crossfitted_isotonic": "Isotonic, cross-fitted",
    "driftless_sigmoid": "Sigmoid without drift",
    "none": "None",
}
_ROW = {"detector": "Name", "correction": "Probabilistic correction"}


def table1(text: pd.DataFrame) -> Sheet:
    """The paper's rows and columns. Then our own rows, the intervals and our own metrics."""
    text = _named(text)
    printed = text[text["metric"].isin(_PRINTED)]
    in_paper = printed["paper"].ne("").groupby([printed[key] for key in _ROW]).transform("any")
    beside = bracketed(printed["measured"], printed["paper"])
    others = text.drop(printed.index)
    ranges = printed["seed_range"]
    panels = {
        "Measured, with the paper's figure in brackets": beside[in_paper],
        "Rows beyond the paper": beside[~in_paper],
        "95% intervals": printed["low_to_high"],
        "Range over seeds": ranges[ranges != ""],
        "Metrics beyond the paper": others["measured"],
        "Their 95% intervals": others["low_to_high"],
    }
    return Sheet(
        [_panel(text, cells, _ROW, title) for title, cells in panels.items() if len(cells)],
        ["TP, FN and FP are counted at p > 0.5. A row with several seeds shows their mean."],
    )


def seeds(text: pd.DataFrame) -> Sheet:
    """Table I's rows for each seed in turn, so that no panel outgrows a page."""
    text = _named(text)
    printed = text["metric"].isin(_PRINTED)
    kinds = {"The paper's metrics": text[printed], "Metrics beyond the paper": text[~printed]}
    return Sheet(
        [
            _panel(text, rows["measured"], _ROW, f"{kind}, seed {seed}")
            for kind, of_kind in kinds.items()
            for seed, rows in of_kind.groupby("seed", sort=False)
        ]
    )


def models(text: pd.DataFrame) -> Sheet:
    """A row for each seed of each fitted model."""
    text, keys = text.assign(model=text["model"].map(_name)), {"model": "Model", "seed": "Seed"}
    return Sheet([Panel(pivot(text, keys, text["fact"].map(label), text["measured"]))])


def claims_apart(text: pd.DataFrame) -> Sheet:
    """Claims beyond the paper come last, in a panel with a tally of its own."""
    parts = text.groupby(text["claim"].str.startswith("Beyond the paper"))
    return Sheet([panel for _, part in parts for panel in claims(part).panels])


def _name(key: str) -> str:
    return _NAMES.get(key) or label(key)


def _named(text: pd.DataFrame) -> pd.DataFrame:
    return text.assign(**text[list(_ROW)].map(_name))


def _panel(text: pd.DataFrame, cells: pd.Series, keys: dict[str, str], title: str) -> Panel:
    rows = text.loc[cells.index]
    across = rows["metric"].replace("introspective_mse", "MSE").map(metric_label)
    return Panel(pivot(rows, keys, across, cells), title)


LAYOUTS: dict[tuple[str, ...], Layout] = {
    ("detector", "correction", "metric"): table1,
    ("detector", "correction", "metric", "seed"): seeds,
    ("model", "fact", "seed"): models,
    ("claim", "effect", "verdict"): claims_apart,
}
