"""Figure 3: a new sample from one person's upper body and another's lower body."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection

from pedlab.core.scenes import Scene
from pedlab.features.hog import BINS, Hog
from pedlab.features.pyramid import Pyramid
from pedlab.features.window import STRIDE
from pedlab.reporting.style import figure_file
from pedlab.training.fairtrain.samples import Samples, SampleSpace


def plot_splice(parents: Sequence[Scene], hog: Hog, caveat: str, path: Path) -> None:
    """Splice the first person of one scene to the first person of another."""
    pyramids = [(Pyramid(scene.read(), hog), scene.people[:1]) for scene in parents]
    inner = slice(hog.context, -hog.context)
    first, second = (pyramid.patch(box[0])[inner, inner] for pyramid, box in pyramids)
    pictures = first, second, np.vstack([first[: hog.height // 2], second[hog.height // 2 :]])
    X = np.vstack([pyramid.describe(box) for pyramid, box in pyramids])
    samples = Samples(
        np.array([0, 1, 0], np.int32), np.array([0, 1, 1], np.int32), np.ones(3, bool)
    )
    descriptors = SampleSpace(X, hog.centre_rows < hog.height / 2).rows(samples)
    titles = "Upper body from", "Lower body from", "New sample"
    with figure_file(path, caveat, size=(5.4, 7)) as figure:
        for (top, bottom), title, picture, descriptor in zip(
            figure.subplots(2, 3).T, titles, pictures, descriptors, strict=True
        ):
            top.set_title(title)
            top.imshow(picture)
            bottom.imshow(np.zeros_like(picture))
            _draw_edges(bottom, hog, descriptor)
            for axes in (top, bottom):
                axes.axhline(hog.height / 2, color="#E69F00", linewidth=1)
                axes.axis("off")


def _draw_edges(axes: Axes, hog: Hog, descriptor: np.ndarray) -> None:
    """A stroke for each value, along the edge that its bin responds to."""
    channel, _, column = hog.layout
    centres = np.column_stack(
        [column * STRIDE + (channel // BINS % 2 + 0.5) * hog.cell, hog.centre_rows]
    )
    angle = channel % BINS * np.pi / BINS
    reach = np.column_stack([-np.sin(angle), np.cos(angle)]) * hog.cell / 2
    strokes = list(np.stack([centres - reach, centres + reach], axis=1))
    axes.add_collection(
        LineCollection(strokes, colors="w", alpha=(descriptor / 255) ** 2, linewidths=1)
    )
