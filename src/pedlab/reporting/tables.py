"""Result tables: key columns, then `paper, measured, low, high, data`, in every format."""

import html
import re
from collections.abc import Callable
from pathlib import Path
from typing import Any

import pandas as pd

from pedlab.core.errors import PedlabError
from pedlab.core.files import atomic_path
from pedlab.evaluation.bootstrap import Estimate
from pedlab.reporting.seeds import Repeated
from pedlab.reporting.tidy import caveat_of, write_tidy

_RESULT_COLUMNS = ["paper", "measured", "low", "high", "data"]
_SEED_COLUMNS = ["seeds", "seed_low", "seed_high"]
_FIGURE_HEADINGS = ["Paper", "Measured", "95% interval", "Range over seeds"]
_COUNTS = ("tp", "fn", "fp")
_LONG = 100  # rows, past which an HTML table scrolls by itself
_CSS = """
.result {overflow: auto; font: 13px/1.35 system-ui, sans-serif}
.result.long {max-height: 600px}
.result table {border-collapse: collapse; width: auto; margin: 0; font: inherit}
.result :is(th, td) {padding: 3px 8px !important; text-align: left; vertical-align: top}
.result th {position: sticky; top: 0; background: #dce8f1}
.result tbody tr:nth-child(even) {background: #f4f6f8}
.result .r {text-align: right; white-space: nowrap; font-variant-numeric: tabular-nums}
.caveat {font: 12px system-ui, sans-serif; color: #555}
"""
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
    row: dict[str, object] = dict(zip(_RESULT_COLUMNS, (paper, *figures, caveat), strict=True))
    if isinstance(estimate, Repeated) and len(values := scale * estimate.by_seed) > 1:
        row |= zip(_SEED_COLUMNS, (len(values), values.min(), values.max()), strict=True)
    return row


def write_table(table: pd.DataFrame, path: Path) -> None:
    """Write CSV, Markdown, LaTeX or HTML, by the suffix."""
    if path.suffix == ".csv":
        write_tidy(table.astype({"paper": float}), path)
        return
    renderers = {".md": to_markdown, ".tex": to_latex, ".html": to_html}
    if path.suffix not in renderers:
        raise PedlabError(f"cannot write {path}: a table is .csv, .md, .tex or .html")
    with atomic_path(path) as partial:
        partial.write_text(renderers[path.suffix](table), encoding="utf-8")


def to_markdown(table: pd.DataFrame) -> str:
    sides, (heading, *rows) = _cells(table, _escape_markdown)
    alignment = [{"l": "---", "r": "---:"}[side] for side in sides]
    lines = [f"| {' | '.join(row)} |" for row in (heading, alignment, *rows)]
    if caveat := caveat_of(table):
        lines += ["", f"Measured on {_escape_markdown(caveat)}."]
    return "\n".join(lines) + "\n"


def to_latex(table: pd.DataFrame) -> str:
    """A `tabular` that needs the booktabs package, with the caveat under it."""
    sides, cells = _cells(table, _escape_latex)
    heading, *rows = (" & ".join(row) + r" \\" for row in cells)
    lines = [
        rf"\begin{{tabular}}{{{sides}}}",
        *(r"\toprule", heading, r"\midrule", *rows, r"\bottomrule"),
        r"\end{tabular}",
    ]
    if caveat := caveat_of(table):
        lines += ["", rf"{{\footnotesize Measured on {_escape_latex(caveat)}.}}"]
    return "\n".join(lines) + "\n"


def to_html(table: pd.DataFrame) -> str:
    """A fragment with its own style, which a browser also opens as it is."""
    sides, (heading, *rows) = _cells(table, html.escape)

    def line(cells: list[str], tag: str) -> str:
        sided = zip(sides, cells, strict=True)
        return "<tr>" + "".join(f'<{tag} class="{side}">{cell}</{tag}>' for side, cell in sided)

    lines = [
        f'<meta charset="utf-8"><style>{_CSS}</style>',
        '<div class="result long">' if len(rows) > _LONG else '<div class="result">',
        f"<table><thead>{line(heading, 'th')}</thead><tbody>",
        *(line(row, "td") for row in rows),
        "</tbody></table></div>",
    ]
    if caveat := caveat_of(table):
        lines.append(f'<p class="caveat">Measured on {html.escape(caveat)}.</p>')
    return "\n".join(lines) + "\n"


def _cells(table: pd.DataFrame, escape: Callable[[str], str]) -> tuple[str, list[list[str]]]:
    """Each column's side, `l` or `r`; then the heading and the rows. Empty columns are left out."""
    keys = [column for column in table if column not in _RESULT_COLUMNS + _SEED_COLUMNS]
    heading = [key[:1].upper() + key[1:].replace("_", " ") for key in keys] + _FIGURE_HEADINGS
    rows = [
        [_show(row[key], "") for key in keys] + _figures(row) for row in table.to_dict("records")
    ]
    shown = [at for at in range(len(heading)) if not rows or any(row[at] for row in rows)]
    sides = "".join("l" if at < len(keys) else "r" for at in shown)
    return sides, [[escape(row[at]) for at in shown] for row in (heading, *rows)]


def _figures(row: dict[str, Any]) -> list[str]:
    if row.get("metric") in _COUNTS:
        style = ".0f"
    elif pd.isna(row.get("low")):  # an exact figure
        style = ".0f" if abs(row["measured"]) >= 1000 else ".4g"
    else:
        style = ".2f" if abs(row["measured"]) >= 1 else "z.3f"
    measured, low, high, least, most = (
        _show(row.get(name), style) for name in ("measured", "low", "high", "seed_low", "seed_high")
    )
    spread = least and f"{least} to {most} (n = {row['seeds']:g})"
    return [_show(row.get("paper"), "g"), measured, low and f"{low} to {high}", spread]


def _show(value: object, style: str) -> str:
    return "" if pd.isna(value) else format(value, style)


def _escape_markdown(text: str) -> str:
    plain = re.sub(r"[\\`*_\[\]|~$]", r"\\\g<0>", " ".join(text.split()))
    return plain.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")


def _escape_latex(text: str) -> str:
    return " ".join(text.split()).translate(_LATEX)
