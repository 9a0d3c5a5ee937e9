"""Render the published tables again, and the tables that the pages take from them.

Run it after publishing, shipping, benchmarking or updating a pin. A page asks for a table with

    <!-- table: acf/table seed=0 metric=lamr,brier -->
    <!-- end -->

which gives the first panel of a published CSV, cut down to the rows that have those values.
A name without a slash is one of the summaries in `refresh_summaries.py`.
"""

import re
import runpy
import shlex
import subprocess
import textwrap
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from pedlab.papers.rendering import layout_of
from pedlab.reporting.provenance import out_of_date
from pedlab.reporting.sheets import Sheet
from pedlab.reporting.tables import lay_out
from pedlab.reporting.tidy import read_tidy

ROOT = Path(__file__).resolve().parents[1]
PINS = "tests/pins/values"
SUMMARIES = runpy.run_path(str(ROOT / "docs/refresh_summaries.py"))["SUMMARIES"]
MARKED = re.compile(r"^(<!-- table: ([^\n]+) -->\n).*?^(<!-- end -->)", re.DOTALL | re.MULTILINE)


def pages(root: Path) -> list[Path]:
    command = ["git", "ls-files", "-z", "-co", "--exclude-standard", "--", "*.md", ":!results"]
    names = subprocess.check_output(command, cwd=root, text=True)
    return [root / name for name in names.split("\0") if (root / name).is_file()]


def published_sheet(root: Path, csv: Path, *choices: str) -> Sheet:
    table = read_tidy(csv)
    for choice in choices:
        column, values = choice.split("=")
        if absent := {*values.split(",")} - {*table[column]}:
            raise ValueError(f"{csv} has no row with {column}={min(absent)}")
        table = table[table[column].isin(values.split(","))]
    return lay_out(table, layout_of(table), out_of_date(csv.parent, root / PINS))


def marked_table(root: Path, request: str) -> str:
    name, *words = shlex.split(request)
    if "/" in name:
        sheet = published_sheet(root, root / f"results/published/{name}.csv", *words)
        sheet = replace(sheet, panels=sheet.panels[:1])
    else:
        sheet, sources = SUMMARIES[name](root, *words)
        notices = dict.fromkeys(out_of_date(source, root / PINS) for source in sources)
        sheet = replace(sheet, notice=" ".join(filter(None, notices)))
    lines = sheet.to_markdown().splitlines()
    return "\n".join(line if line[:1] == "|" else textwrap.fill(line, 100) for line in lines)


def current_texts(root: Path) -> Iterator[tuple[Path, str]]:
    for path in sorted(root.glob("results/published/**/*.md")):
        sheet = published_sheet(root, path.with_suffix(".csv"))
        yield path, sheet.to_markdown()
        yield path.with_suffix(".tex"), sheet.to_latex()
    for page in pages(root):
        text = page.read_text(encoding="utf-8")
        if len(MARKED.findall(text)) != text.count("\n<!-- table:"):
            raise ValueError(f"{page} has a table without its <!-- end -->")
        yield page, MARKED.sub(lambda at: f"{at[1]}\n{marked_table(root, at[2])}\n\n{at[3]}", text)


def changes(root: Path) -> dict[Path, str]:
    texts = current_texts(root)
    return {path: text for path, text in texts if text != path.read_text(encoding="utf-8")}


def refresh(root: Path) -> None:
    for path, text in changes(root).items():
        path.write_text(text, encoding="utf-8")
        print(f"Rewrote {path.relative_to(root)}")


if __name__ == "__main__":
    refresh(ROOT)
