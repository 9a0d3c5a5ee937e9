"""Figures 2 and 4: LAMR against one setting."""

from pathlib import Path

import pandas as pd
from matplotlib.axes import Axes

from pedlab.reporting.style import figure_file, line_style, marker
from pedlab.reporting.tidy import caveat_of

_THRESHOLD_TICKS = (0.3, 0.58, 0.9, 0.99, 0.999)


def plot_validation_sizes(table: pd.DataFrame, path: Path) -> None:
    with figure_file(path, caveat_of(table), size=(6, 4.2)) as figure:
        axes = figure.add_subplot(xlabel="Validation windows")
        axes.xaxis.set_major_formatter("{x:,.0f}")
        _draw(axes, table, "validation_size")
        axes.legend()


def plot_thresholds(table: pd.DataFrame, path: Path) -> None:
    with figure_file(path, caveat_of(table), size=(8.5, 4.2)) as figure:
        for axes, scenes in zip(
            figure.subplots(1, 2, sharey=True), ("test", "hold-out"), strict=True
        ):
            axes.set(xscale="logit", xlabel="Rejection threshold", title=f"On the {scenes} scenes")
            axes.set_xticks(_THRESHOLD_TICKS, map(str, _THRESHOLD_TICKS))
            axes.minorticks_off()
            _draw(axes, table[table["scenes"] == scenes], "threshold")
            axes.label_outer()
        figure.axes[0].legend()


def _draw(axes: Axes, table: pd.DataFrame, setting: str) -> None:
    axes.set_ylabel(
        "LAMR in %, with 95% interval" + "\nBars: range over seeds" * ("seeds" in table)
    )
    for series, (name, rows) in enumerate(
        table.dropna(subset="measured").groupby("detector", sort=False)
    ):
        x, style = rows[setting].astype(float), line_style(series)
        axes.fill_between(x, rows["low"], rows["high"], color=style["color"], alpha=0.12, lw=0)
        axes.plot(x, rows["measured"], marker=marker(series), markersize=4, label=name, **style)
        if "seeds" in rows:
            axes.vlines(x, rows["seed_low"], rows["seed_high"], color=style["color"], linewidth=1)
