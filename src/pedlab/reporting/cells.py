"""A tidy table's figures and names as the text of cells, and the pivot that lays them out."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

import pandas as pd

from pedlab.evaluation.summary import LABELS
from pedlab.reporting.tidy import RESULT_NUMBERS

FIGURES = {
    "paper": "Paper",
    "measured": "Measured",
    "low_to_high": "95% interval",
    "seed_range": "Range over seeds",
    "difference": "Difference from parent",
}
"""The columns that `as_text` makes, with their headings."""

_METRICS = LABELS | {
    "lamr": "LAMR (%)",
    "frames_per_second": "Frames a second",
    "tp": "TP",
    "fn": "FN",
    "fp": "FP",
    "auc": "AUC",
    "auc_detections_only": "AUC, detections only",
    "false_positive_entropy": "Entropy of false positives",
    "cpu_seconds_a_frame": "Runtime (s)",
}
_STYLES = {
    **dict.fromkeys(["tp", "fn", "fp"], ".0f"),
    **dict.fromkeys(["introspective_mse", "introspective_mse_detections_only"], ".3f"),
    "cpu_seconds_a_frame": ".3f",
}
_SPELLINGS = {
    word.lower(): word
    for word in (
        *("ACF", "AdaBoost", "EM", "FairTrain", "GP", "HOG", "LAMR", "LBP", "LogitBoost"),
        *("Platt", "RVM", "SVM"),
    )
} | {"fig": "Fig."}


def label(name: str) -> str:
    """Words for a name from the config or the code.

    >>> label("repaired_hog_lbp"), label("run8_lamr"), label("se_gp")
    ('Repaired HOG+LBP', 'Run 8 LAMR', 'SE-GP')
    """
    words = re.sub(r"\b(run|fig|table)(?=\d)", r"\1 ", name.replace("_", " ")).split()
    text = " ".join(_SPELLINGS.get(word, word) for word in words)
    text = text.replace("HOG LBP", "HOG+LBP")
    text = re.sub(r"\bse GP", "SE-GP", text)
    return text[:1].upper() + text[1:]


def metric_label(metric: str) -> str:
    """The heading for a metric."""
    return _METRICS.get(metric) or label(metric)


def keys_of(table: pd.DataFrame) -> list[str]:
    """The columns that say what a row is about."""
    return [column for column in table if column not in (*RESULT_NUMBERS, "data")]


def as_text(table: pd.DataFrame) -> pd.DataFrame:
    """The table's keys, then `FIGURES`. Every cell is a string, empty where a value is missing."""
    keys = table[keys_of(table)].astype(object).fillna("").astype(str)
    figures = [_figures(row) for row in table.to_dict("records")]
    return keys.assign(**pd.DataFrame(figures, table.index, list(FIGURES), dtype=str))


def bracketed(first: pd.Series, second: pd.Series) -> pd.Series:
    """`first (second)`, or the first alone where the second is empty."""
    return first.mask(second != "", (first + " (" + second + ")").str.strip())


def pivot(
    text: pd.DataFrame, rows: Mapping[str, str], across: pd.Series, cells: pd.Series
) -> pd.DataFrame:
    """One column for each value of `across`, after the columns `rows`, which it gives headings.

    Rows and columns keep the order in which they first appear.
    """
    keys = [text[key].rename(heading) for key, heading in rows.items()]
    joined = cells.groupby([*keys, across.rename(None)], sort=False).agg(" / ".join)
    order = joined.index.droplevel(-1).unique()
    wide = joined.unstack().reindex(index=order, columns=across.unique())
    return wide.fillna("").reset_index(allow_duplicates=True)


def headed(text: pd.DataFrame, columns: Sequence[str], **headings: str) -> pd.DataFrame:
    """These columns under their headings, which `headings` may give."""
    known = FIGURES | headings
    return text[list(columns)].rename(columns=lambda column: known.get(column) or label(column))


def _figures(row: dict[str, Any]) -> list[str]:
    if row.get("metric") in _STYLES:
        style = _STYLES[row["metric"]]
    elif pd.isna(row.get("low")):  # an exact figure
        style = ".0f" if abs(row["measured"]) >= 1000 else ".4g"
    else:
        style = ".2f" if abs(row["measured"]) >= 1 else "z.3f"

    def show(column: str, style: str = style) -> str:
        return "" if pd.isna(row.get(column)) else format(row[column], style)

    def span(prefix: str) -> str:
        return show(f"{prefix}low") and f"{show(f'{prefix}low')} to {show(f'{prefix}high')}"

    spread = span("seed_") and f"{span('seed_')} (n = {show('seeds', 'g')})"
    difference = show("difference") + (span("difference_") and f" ({span('difference_')})")
    return [show("paper", "g"), show("measured"), span(""), spread, difference]
