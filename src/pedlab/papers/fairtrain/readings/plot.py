"""Each choice's effect, runs 2 and 6 under every reading, and how often each claim holds."""

import textwrap
from pathlib import Path

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from pedlab.reporting.style import figure_file, line_style, marker
from pedlab.reporting.tidy import caveat_of

_SHADES = {"holds": line_style(2)["color"], "inconclusive": "0.8", "fails": line_style(1)["color"]}


def plot_readings(
    readings: pd.DataFrame, effects: pd.DataFrame, verdicts: pd.DataFrame, path: Path
) -> None:
    """From the tidy tables of `Results`."""
    with figure_file(path, caveat_of(readings), size=(13, 9)) as figure:
        axes = figure.subplot_mosaic("ER\nEV", height_ratios=[5, 4])
        _draw_effects(axes["E"], effects[effects["scenes"] == "test"])
        _draw_readings(axes["R"], readings)
        _draw_verdicts(axes["V"], verdicts[verdicts["kind"] == verdicts["kind"].iloc[0]])


def _draw_effects(axes: Axes, effects: pd.DataFrame) -> None:
    axes.axvline(0, color="0.3", linewidth=1)
    for series, (run, rows) in enumerate(effects.groupby("run", sort=False)):
        places, colour = np.arange(len(rows)) + 0.24 * series - 0.12, line_style(series)["color"]
        axes.hlines(places, rows["low"], rows["high"], color=colour)
        axes.plot(rows["measured"], places, marker(series), color=colour, label=run.capitalize())
    choices = effects.drop_duplicates("choice")
    labels = [textwrap.fill(f"{row.choice} ({row.kind})", 36) for row in choices.itertuples()]
    axes.set_yticks(range(len(labels)), labels)
    axes.invert_yaxis()
    axes.set(title="Each choice's effect", xlabel="Change in test LAMR, points, with 95% interval")
    axes.legend()


def _draw_readings(axes: Axes, readings: pd.DataFrame) -> None:
    runs = readings["run"].unique()
    for series, (kind, rows) in enumerate(readings.groupby("kind", sort=False)):
        x, y = (rows.loc[rows["run"] == run, "measured"] for run in runs)
        colour = line_style(4 * series)["color"]
        axes.scatter(
            x, y, 10, colour, marker=marker(series), alpha=0.6, lw=0, label=kind.capitalize()
        )
    first = readings.iloc[: len(runs)]
    axes.plot(*first["measured"], "kD", label=first["reading"].iloc[0].capitalize())
    if first["paper"].notna().all():
        axes.plot(*first["paper"], "k*", markersize=13, label="Paper")
    axes.axline((50, 50), slope=1, color="0.3", linewidth=1)
    axes.set_title("Under the line, balancing helps")
    axes.set(xlabel=f"Test LAMR of {runs[0]} in %", ylabel=f"Test LAMR of {runs[1]} in %")
    axes.legend()


def _draw_verdicts(axes: Axes, verdicts: pd.DataFrame) -> None:
    left = 0.0
    for verdict, rows in verdicts.groupby("verdict", sort=False):
        labels, counts = [textwrap.fill(claim, 30) for claim in rows["claim"]], rows["measured"]
        axes.barh(labels, counts, left=left, color=_SHADES[verdict], label=verdict.capitalize())
        left = left + counts.to_numpy()
    axes.invert_yaxis()
    axes.set(xlabel=f"Readings {verdicts['kind'].iloc[0]}")
    axes.legend(ncols=3, loc="lower center", bbox_to_anchor=(0.5, 1))
