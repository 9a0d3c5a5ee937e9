"""A table as people read it, in Markdown, LaTeX or HTML. Its text stays text in each."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from pedlab.core.errors import PedlabError
from pedlab.core.files import atomic_path

# Characters of LaTeX's small type across a plain article's text, and across margins of an inch.
_NARROW_LINE, _LINE = 80, 108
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


@dataclass(frozen=True, eq=False)
class Panel:
    """One grid of text. A column that is empty throughout is left out."""

    cells: pd.DataFrame
    title: str = ""

    @property
    def columns(self) -> list[list[str]]:
        """Each with its heading first, and every cell on one line."""
        return [
            [" ".join(str(cell).split()) for cell in (heading, *column)]
            for heading, column in self.cells.fillna("").items()
            if column.empty or column.ne("").any()
        ]

    @property
    def rows(self) -> list[tuple[str, ...]]:
        """The headings, then the rows."""
        return list(zip(*self.columns, strict=True))

    @property
    def sides(self) -> list[str]:
        """Figures stand on the right, and words on the left."""
        return [
            "right" if re.fullmatch(r"([-\d.,%()/= ]|to|n)*", "".join(cells)) else "left"
            for _, *cells in self.columns
        ]


@dataclass(frozen=True)
class Sheet:
    """Panels, with a notice above them and notes below."""

    panels: Sequence[Panel]
    notes: Sequence[str] = ()
    notice: str = ""

    def to_markdown(self) -> str:
        """Pipe tables, padded so that they read as plain text too."""
        from tabulate import tabulate  # most commands write no table

        blocks = [f"**{_escape_markdown(self.notice)}**"] if self.notice else []
        for panel in self.panels:
            headings, *rows = ([_escape_markdown(cell) for cell in row] for row in panel.rows)
            blocks += [f"**{_escape_markdown(panel.title)}**"] if panel.title else []
            sides = panel.sides if rows else None
            blocks.append(tabulate(rows, headings, "pipe", disable_numparse=True, colalign=sides))
        return "\n\n".join([*blocks, *map(_escape_markdown, self.notes)]) + "\n"

    def to_latex(self) -> str:
        """A fragment for `\\input`, which needs the booktabs package and keeps to the line."""
        return _fill("sheet.tex", self)

    def to_html(self) -> str:
        """A fragment with its own style, which a browser also opens as it is."""
        return _fill("sheet.html", self)

    def write(self, path: Path) -> None:
        """Write the format that the suffix names."""
        formats = {".md": self.to_markdown, ".tex": self.to_latex, ".html": self.to_html}
        if path.suffix not in formats:
            raise PedlabError(f"cannot write {path}: a table is .csv, .md, .tex or .html")
        with atomic_path(path) as partial:
            partial.write_text(formats[path.suffix](), encoding="utf-8")


def _fill(template: str, sheet: Sheet) -> str:
    import jinja2  # most commands write no table

    templates = jinja2.Environment(
        loader=jinja2.PackageLoader("pedlab.reporting"),
        autoescape=jinja2.select_autoescape(["html"]),
        trim_blocks=True,
        keep_trailing_newline=True,
    )
    templates.filters |= {"latex": _escape_latex, "line_shares": _line_shares}
    return templates.get_template(template).render(sheet=sheet)


def _escape_markdown(text: str) -> str:
    plain = re.sub(r"[\\`*_\[\]|~$]", r"\\\g<0>", " ".join(text.split()))
    return plain.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")


def _escape_latex(text: str) -> str:
    return " ".join(text.split()).translate(_LATEX)


def _line_shares(panel: Panel) -> list[float]:
    """Each column's share of the line, if the panel is too wide to go without wrapping."""
    columns = panel.columns
    if sum(map(_width, columns)) <= _NARROW_LINE:
        return []
    words = np.array([_width(" ".join(column).split()) for column in columns])
    whole = np.maximum(words, [_width(cells) for _, *cells in columns])  # headings wrap first
    spare = np.clip((_LINE - words.sum()) / max((whole - words).sum(), 1), 0, 1)
    widths = words + spare * (whole - words)
    return list(np.floor(1000 * widths / widths.sum()) / 1000)


def _width(texts: Sequence[str]) -> float:
    """Of a column, in characters. A capital takes more than one."""
    return 2 + max((len(text) + 0.7 * sum(map(str.isupper, text)) for text in texts), default=0)
