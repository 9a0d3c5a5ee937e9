"""Figs. 3 to 6. A row of Table I has the same colour and dashes in each."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import pandas as pd

from pedlab.reporting.miss_rate_plot import draw_miss_rates
from pedlab.reporting.style import figure_file, line_style, marker
from pedlab.reporting.tidy import caveat_of

_COLUMNS = 3
_VARIANT: dict[str, Any] = {"color": "0.45", "linewidth": 1, "marker": "x"}
_OUTCOMES = {
    "false": "(a) False positives (a lower curve is better)",
    "true": "(b) True positives (a higher curve is better)",
}


def plot_det(curves: pd.DataFrame, path: Path) -> None:
    """Draw `detector, fppi, miss_rate, lamr, data` rows."""
    with figure_file(path, caveat_of(curves), size=(9.5, 5)) as figure:
        axes = figure.add_subplot()
        entries = draw_miss_rates(axes, curves, most_fppi=10)
        labels = [f"{detector}: {lamr:.1%}" for lamr, detector, _ in entries]
        title = "LAMR, ranked by probability"
        figure.legend(axes.lines, labels, loc="outside right center", handlelength=3, title=title)


def plot_entropies(curves: pd.DataFrame, path: Path) -> None:
    """Draw `detector, outcome, entropy, share, data` rows."""
    curves = curves.assign(**{name: pd.to_numeric(curves[name]) for name in ("entropy", "share")})
    with figure_file(path, caveat_of(curves), size=(11, 4.2)) as figure:
        panels = figure.subplots(1, 2, sharey=True)
        for axes, (outcome, title) in zip(panels, _OUTCOMES.items(), strict=True):
            rows = curves[curves["outcome"] == outcome].groupby("detector", sort=False)
            for series, (_, curve) in enumerate(rows):
                axes.plot(curve["entropy"], curve["share"], **line_style(series))
            axes.set(title=title, xlabel="Entropy (bits)", xlim=(-0.01, 1.01), ylim=(-0.02, 1.02))
        panels[0].set_ylabel("Share with at most this entropy")
        labels = curves["detector"].unique().tolist()
        figure.legend(panels[0].lines, labels, loc="outside right center", handlelength=3)


def plot_reliabilities(bins: pd.DataFrame, path: Path, counted: str, lowest: float) -> None:
    """Draw `panel, detector, probability, precision, low, high, data` rows; variants in grey."""
    panels = bins["panel"].unique().tolist()
    down = -(-len(panels) // _COLUMNS)
    with figure_file(path, caveat_of(bins), size=(8.5, 0.6 + 2.6 * down)) as figure:
        figure.supylabel(f"Share of {counted} that are people, with 95% interval", fontsize=10)
        for series, panel in enumerate(panels):
            axes = figure.add_subplot(down, _COLUMNS, series + 1)
            axes.set(xlim=(lowest - 0.02, 1.02), ylim=(-0.03, 1.03))
            axes.set_title(panel, fontsize=10)
            if series >= len(panels) - _COLUMNS:
                axes.set_xlabel("Predicted probability")
            axes.plot([0, 1], [0, 1], color="0.75", linewidth=1)
            shown = bins[bins["panel"] == panel].dropna(subset="precision")
            if shown.empty:
                axes.text(0.5, 0.1, "No bin is full enough", ha="center", transform=axes.transAxes)
            for detector, rows in shown.groupby("detector", sort=False):
                own = line_style(series) | {"marker": marker(series)}
                style = own if detector == panel else _VARIANT
                x = rows["probability"]
                axes.vlines(x, rows["low"], rows["high"], color=style["color"], alpha=0.4)
                lines = axes.plot(x, rows["precision"], markersize=4, **style)
                if detector != panel:
                    axes.legend(
                        lines, [detector.rpartition(", ")[2]], fontsize=8, loc="lower right"
                    )


PLOTS: dict[str, Callable[[pd.DataFrame, Path], None]] = {
    "3": plot_det,
    "4": plot_entropies,
    "5": partial(plot_reliabilities, counted="detections", lowest=0.5),
    "6": partial(plot_reliabilities, counted="raw windows", lowest=0),
}
"""By the number of the paper's figure."""
