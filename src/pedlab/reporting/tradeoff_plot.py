"""Miss rate against time, on log axes."""

from pathlib import Path

import pandas as pd

from pedlab.reporting.style import figure_file, line_style, marker
from pedlab.reporting.tidy import caveat_of

_TICKS = (2, 3, 5, 10, 20, 30, 50, 100)


def plot_tradeoff(points: pd.DataFrame, path: Path) -> None:
    """Draw `scenes, detector, peer, ms_per_frame, lamr, data` rows. Scenes get a panel each."""
    panels = points.groupby("scenes", sort=False)
    with figure_file(path, caveat_of(points), size=(4.5 * len(panels), 3.8)) as figure:
        for place, (scenes, shown) in enumerate(panels, 1):
            axes = figure.add_subplot(1, len(panels), place, title=scenes, xscale="log")
            axes.set(yscale="log", xlabel="Time for a frame on one core (ms)", ylabel="LAMR (%)")
            for series, name in enumerate(("pedlab", "Peers")):
                group = shown[shown["peer"].astype(str) == str(bool(series))]
                place_of = group[["ms_per_frame", "lamr"]].to_numpy(float)
                colour = line_style(series)["color"]
                axes.scatter(*place_of.T, marker=marker(series), color=colour, label=name)
                for detector, point in zip(group["detector"], place_of, strict=True):
                    offset = 5, -11 if series else 5
                    axes.annotate(detector, point, offset, textcoords="offset points", size=9)
            axes.margins(0.25)
            limits = axes.get_xlim(), axes.get_ylim()
            axes.set_xticks(_TICKS, map(str, _TICKS))
            axes.set_yticks(_TICKS, map(str, _TICKS))
            axes.set(xlim=limits[0], ylim=limits[1])
            axes.minorticks_off()
        axes.legend(loc="upper left")
