"""How often detections of each probability are people."""

from pathlib import Path

import pandas as pd

from pedlab.reporting.style import figure_file, line_style, marker
from pedlab.reporting.tidy import caveat_of


def plot_reliability(bins: pd.DataFrame, path: Path) -> None:
    """Draw `detector, detections, probability, precision, low, high, data` rows."""
    with figure_file(path, caveat_of(bins), size=(5, 6)) as figure:
        diagram, counts = figure.subplots(2, sharex=True, height_ratios=(4, 1))
        lines = diagram.plot([0, 1], [0, 1], color="0.6", linewidth=1)
        labels = ["Perfect calibration"]
        for series, (detector, rows) in enumerate(bins.groupby("detector", sort=False)):
            style = line_style(series) | {"marker": marker(series), "markersize": 4}
            probability = rows["probability"]
            diagram.vlines(probability, rows["low"], rows["high"], color=style["color"], alpha=0.4)
            lines += diagram.plot(probability, rows["precision"], **style)
            labels.append(str(detector))
            counts.plot(probability, rows["detections"], **style)
        diagram.set(xlim=(-0.02, 1.02), ylim=(-0.02, 1.02))
        diagram.set_ylabel("Share that are people, with 95% interval")
        diagram.legend(lines, labels)
        counts.set(xlabel="Predicted probability", ylabel="Detections", yscale="log")
        counts.set_ylim(0.7, 3 * max(bins["detections"], default=1))
        counts.yaxis.set_major_formatter("{x:g}")
        counts.locator_params(axis="y", numticks=8)
        counts.minorticks_off()
