"""The look that all figures share."""

import textwrap
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import matplotlib.style
from matplotlib.figure import Figure

from pedlab.core.errors import PedlabError
from pedlab.core.files import atomic_path

# Okabe and Ito's colours, less the yellow. Dashes and markers tell series apart in grey too.
_COLOURS = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000")
_DASHES = ("-", "--", "-.", ":")
_MARKERS = "osD^vP"

_STYLE = {
    "font.size": 10,
    "axes.grid": True,
    "axes.axisbelow": True,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "grid.color": "0.9",
    "legend.fontsize": 9,
    "legend.edgecolor": "none",
    "lines.linewidth": 1.8,
    "savefig.dpi": 160,
    "pdf.fonttype": 42,  # publishers refuse the default, Type 3
    "svg.hashsalt": "pedlab",  # otherwise ids are random
    "text.parse_math": False,  # a dollar sign in a label is text
}
_NO_DATE: dict[str, dict[str, None]] = {
    ".png": {},
    ".pdf": {"CreationDate": None},
    ".svg": {"Date": None},
}


@contextmanager
def figure_file(path: Path, caveat: str, size: tuple[float, float]) -> Iterator[Figure]:
    """Yield a figure, then save it with the caveat. The same drawing gives the same bytes."""
    if path.suffix not in _NO_DATE:
        raise PedlabError(f"cannot write {path}: a figure is one of {', '.join(_NO_DATE)}")
    with matplotlib.style.context(["default", _STYLE]), atomic_path(path) as partial:
        figure = Figure(figsize=size, layout="constrained")
        yield figure
        if caveat:
            note = textwrap.fill(f"Measured on {caveat}.", width=int(15 * size[0]))
            figure.supxlabel(note, fontsize=8, color="0.3")
        figure.savefig(partial, metadata=_NO_DATE[path.suffix])


def line_style(series: int) -> dict[str, Any]:
    return {"color": _COLOURS[series % len(_COLOURS)], "linestyle": _DASHES[series % len(_DASHES)]}


def marker(series: int) -> str:
    return _MARKERS[series % len(_MARKERS)]
