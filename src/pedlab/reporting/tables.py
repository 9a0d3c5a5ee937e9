"""Result tables: key columns, then `paper, measured, low, high, data`, as Markdown and LaTeX."""

import re
from collections.abc import Callable
from pathlib import Path

import pandas as pd

from pedlab.errors import PedlabError
from pedlab.evaluation.bootstrap import Estimate
from pedlab.files import atomic_path
from pedlab.reporting.tidy import caveat_of, write_tidy

_RESULT_COLUMNS = ["paper", "measured", "low", "high", "data"]
_FIGURE_HEADINGS = ["Paper", "Measured", "95% interval"]
_LATEX = str.maketrans(
    {symbol: f"\\{symbol}" for symbol in "#$%&_{}"}
    | {symbol: f"{{{symbol}}}" for symbol in "[]*"}  # after \\ or a rule, these start an option
    | {
        "\\": r"\textbackslash{}",
        "^": r"\textasciicircum{}",
        "~": r"\textasciitilde{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
    }
)


def result(
    estimate: Estimate, caveat: str, paper: float | None = None, scale: float = 1
) -> dict[str, object]:
    """A row's result columns. `scale` is 100 for percent; `paper` is taken as it is."""
    figures = (scale * figure for figure in (estimate.value, *estimate.interval))
    return dict(zip(_RESULT_COLUMNS, (paper, *figures, caveat), strict=True))


def write_table(table: pd.DataFrame, path: Path) -> None:
    """Write CSV, Markdown or LaTeX, by the suffix."""
    if path.suffix == ".csv":
        write_tidy(table.astype({"paper": float}), path)
        return
    renderers = {".md": to_markdown, ".tex": to_latex}
    if path.suffix not in renderers:
        raise PedlabError(f"cannot write {path}: a table is .csv, .md or .tex")
    with atomic_path(path) as partial:
        partial.write_text(renderers[path.suffix](table), encoding="utf-8")


def to_markdown(table: pd.DataFrame) -> str:
    heading, *rows = _cells(table, _escape_markdown)
    alignment = [{"l": "---", "r": "---:"}[side] for side in _alignment(heading)]
    lines = [f"| {' | '.join(row)} |" for row in (heading, alignment, *rows)]
    if caveat := caveat_of(table):
        lines += ["", f"Measured on {_escape_markdown(caveat)}."]
    return "\n".join(lines) + "\n"


def to_latex(table: pd.DataFrame) -> str:
    """A `tabular` that needs the booktabs package, with the caveat under it."""
    cells = _cells(table, _escape_latex)
    heading, *rows = (" & ".join(row) + r" \\" for row in cells)
    lines = [
        rf"\begin{{tabular}}{{{_alignment(cells[0])}}}",
        *(r"\toprule", heading, r"\midrule", *rows, r"\bottomrule"),
        r"\end{tabular}",
    ]
    if caveat := caveat_of(table):
        lines += ["", rf"{{\footnotesize Measured on {_escape_latex(caveat)}.}}"]
    return "\n".join(lines) + "\n"


def _cells(table: pd.DataFrame, escape: Callable[[str], str]) -> list[list[str]]:
    keys = [column for column in table if column not in _RESULT_COLUMNS]
    rows = [[key[:1].upper() + key[1:].replace("_", " ") for key in keys] + _FIGURE_HEADINGS]
    for row in table.to_dict("records"):
        digits = 2 if abs(row["measured"]) >= 1 else 3
        measured, low, high = (_show(row[name], f".{digits}f") for name in _RESULT_COLUMNS[1:4])
        figures = [_show(row["paper"], "g"), measured, low and f"{low} to {high}"]
        rows.append([_show(row[key], "") for key in keys] + figures)
    return [[escape(cell) for cell in row] for row in rows]


def _show(value: object, style: str) -> str:
    return "" if pd.isna(value) else format(value, style)


def _alignment(heading: list[str]) -> str:
    return ("r" * len(_FIGURE_HEADINGS)).rjust(len(heading), "l")


def _escape_markdown(text: str) -> str:
    plain = re.sub(r"[\\`*_\[\]|~$]", r"\\\g<0>", " ".join(text.split()))
    return plain.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")


def _escape_latex(text: str) -> str:
    return " ".join(text.split()).translate(_LATEX)
