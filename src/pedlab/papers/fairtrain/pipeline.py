"""Figure 1: the jobs that trained a detector."""

from collections.abc import Mapping
from graphlib import TopologicalSorter
from pathlib import Path
from typing import Any

import pandas as pd

from pedlab.reporting.style import figure_file, line_style
from pedlab.reporting.tidy import caveat_of


def trace_steps(records: Mapping[Path, Mapping[str, Any]]) -> pd.DataFrame:
    """`step, source` rows, from the provenance of the files behind a detector."""
    steps = {}
    for path, record in records.items():
        wildcards, words = record["wildcards"], record["script"].replace("_", " ").capitalize()
        if "seed" in wildcards and "shard" not in wildcards:  # the method has no shards
            is_stage = words == "Train rejector"
            steps[path] = f"{words} {wildcards['rejectors']}" if is_stage else words
    edges = [
        (step, steps[source])
        for path, step in steps.items()
        for source in map(Path, records[path]["inputs"])
        if source in steps
    ]
    return pd.DataFrame(edges, columns=["step", "source"]).drop_duplicates()


def plot_pipeline(edges: pd.DataFrame, path: Path) -> None:
    """Draw `step, source` rows from the top down. Inputs from further back arc round the side."""
    sources = edges.groupby("step", sort=False)["source"].agg(list).to_dict()
    rows = {step: -row for row, step in enumerate(TopologicalSorter(sources).static_order())}
    colour = line_style(0)["color"]
    with figure_file(path, caveat_of(edges), size=(6, 0.55 * len(rows) + 0.8)) as figure:
        axes = figure.add_subplot(xlim=(-1.2, 2.6), ylim=(0.5 - len(rows), 0.5))
        axes.axis("off")
        for step, y in rows.items():
            axes.bar(0, 0.55, 2, y - 0.275, color="#E3F0F8", edgecolor=colour)
            axes.text(0, y, step, ha="center", va="center")
            for source in sources.get(step, []):
                arrow = {"arrowstyle": "->", "color": "0.15", "shrinkA": 0, "shrinkB": 0}
                if rows[source] == y + 1:
                    axes.annotate("", (0, y + 0.275), (0, y + 0.725), arrowprops=arrow)
                else:
                    arrow |= {"connectionstyle": "arc3,rad=-0.45", "color": "0.65"}
                    axes.annotate("", (1, y), (1, rows[source]), arrowprops=arrow)
