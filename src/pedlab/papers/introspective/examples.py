"""Figs. 1 and 2: example detections, chosen by rule."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.patches import Rectangle
from matplotlib.patheffects import withStroke

from pedlab.core.scenes import Scene
from pedlab.papers.introspective.confident import confident
from pedlab.papers.introspective.raw_windows import on_people
from pedlab.papers.introspective.rows import Row
from pedlab.reporting.style import figure_file, line_style

_SIDES = list("xywh")
_OUTCOMES = {
    "True positive": {"color": line_style(2)["color"], "linestyle": ":", "linewidth": 2.5},
    "False positive": {"color": line_style(1)["color"], "linestyle": "--", "linewidth": 2},
    "Missed person": {"color": line_style(3)["color"], "linestyle": "-", "linewidth": 2},
}
_SCENES = 2
_FALSE_POSITIVES = {"Highest score": 1.0, "90th percentile": 0.9, "Median": 0.5}


def outcomes(row: Row, scenes: Sequence[Scene]) -> pd.DataFrame:
    """Detections with p > 0.5, best first, then missed people; each with its `outcome`."""
    kept, (true, false, missed) = confident(row.matches), _OUTCOMES
    found = row.detections.iloc[kept.row].assign(outcome=np.where(kept.hit, true, false))
    hits = found[_SIDES].to_numpy(float)[kept.hit]
    unfound = [
        {"scene": index, "outcome": missed, **dict(zip(_SIDES, person, strict=True))}
        for index, scene in enumerate(scenes)
        for person in scene.people
        if not on_people(hits[kept.image[kept.hit] == index], person[None]).any()
    ]
    return pd.concat([found, pd.DataFrame(unfound)], ignore_index=True)


def example_scenes(boxes: pd.DataFrame) -> list[int]:
    """Those with the most kinds of outcome; then with the fewest overlaps; then the first."""

    def rank(scene: int) -> tuple[int, int, int]:
        own = boxes[boxes["scene"] == scene]
        corners, sizes = np.hsplit(own[_SIDES].to_numpy(float), 2)
        starts_before_end = (corners[:, None] < corners + sizes).all(axis=2)
        overlaps = np.triu(starts_before_end & starts_before_end.T, 1).sum()
        return -own["outcome"].nunique(), overlaps, scene

    return sorted(set(boxes["scene"].astype(int)), key=rank)[:_SCENES]


def plot_outcomes(row: Row, scenes: Sequence[Scene], caveat: str, path: Path) -> None:
    boxes = outcomes(row, scenes)
    with figure_file(path, caveat, size=(14, 7)) as figure:
        for place, index in enumerate(example_scenes(boxes), start=1):
            axes = _show(figure.add_subplot(1, _SCENES, place), scenes[index])
            axes.set_title(scenes[index].name, fontsize=10)
            for _, box in boxes[boxes["scene"] == index].iterrows():
                _outline(axes, box)
                if not pd.isna(box["score"]):
                    text = f"s {box['score']:.1f}\np {box['probability']:.2f}"
                    backing = {"facecolor": "white", "alpha": 0.8, "pad": 1, "linewidth": 0}
                    corner = max(box["x"], 0), box["y"] + box["h"]
                    axes.text(*corner, text, fontsize=8, va="bottom", bbox=backing)
        keys = [Line2D([], [], **style) for style in _OUTCOMES.values()]
        figure.legend(keys, list(_OUTCOMES), loc="outside upper center", ncols=3, title=row.label)


def plot_false_positives(
    rows: Sequence[Row], scenes: Sequence[Scene], caveat: str, path: Path
) -> None:
    """The first row's false positives at fixed ranks, with the probability that each row gives."""
    false = outcomes(rows[0], scenes).query("outcome == 'False positive'")
    with figure_file(path, caveat, size=(9, 5)) as figure:
        if false.empty:
            figure.text(0.5, 0.5, f"{rows[0].label} has no false positive", ha="center")
            return
        for place, (title, quantile) in enumerate(_FALSE_POSITIVES.items(), start=1):
            box = false.iloc[round((1 - quantile) * (len(false) - 1))]
            axes = figure.add_subplot(1, len(_FALSE_POSITIVES), place)
            _outline(_show(axes, scenes[int(box["scene"])]), box)
            x, y, reach = box["x"] + box["w"] / 2, box["y"] + box["h"] / 2, 0.7 * box["h"]
            axes.set(xlim=(x - reach, x + reach), ylim=(y + reach, y - reach))
            axes.set_title(f"{title}: s = {box['score']:.1f}", fontsize=10)
            lines = [f"{row.label}: p = {_probability(row, box):.3f}" for row in rows]
            axes.set_xlabel("\n".join(lines), loc="right", linespacing=1.5)


def _probability(row: Row, box: pd.Series) -> float:
    keys = ["scene", *_SIDES]
    return row.detections["probability"][(row.detections[keys] == box[keys]).all(axis=1)].max()


def _show(axes: Axes, scene: Scene) -> Axes:
    axes.imshow(scene.read())
    axes.set(xticks=[], yticks=[], frame_on=False)
    return axes


def _outline(axes: Axes, box: pd.Series) -> None:
    x, y, width, height = box[_SIDES]
    halo = [withStroke(linewidth=4.5, foreground="white")]
    style = _OUTCOMES[box["outcome"]]
    axes.add_patch(Rectangle((x, y), width, height, fill=False, path_effects=halo, **style))
