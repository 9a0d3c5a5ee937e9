import re
from pathlib import Path
from types import SimpleNamespace

import jinja2

OVERVIEW = Path(__file__).resolve().parents[2] / "workflow/report/overview.rst"


def test_the_report_opens_with_every_papers_verdicts_and_leaves_out_others_files():
    def item(category, name, labels):
        return SimpleNamespace(
            name=name,
            path=Path(category, name),
            labels=labels,
            caption="",
            category=SimpleNamespace(name=category, id=category),
            job=SimpleNamespace(wildcards=SimpleNamespace(data="inria")),
        )

    names = "seeds.html", "table1.html", "claims.html"
    categories = {paper: {None: [item(paper, n, {"Result": n}) for n in names]} for paper in "BA"}
    categories["Mine"] = {None: [item("Mine", "mine.bin", None)]}
    page = jinja2.Template(OVERVIEW.read_text(encoding="utf-8")).render(categories=categories)
    assert re.findall(r":file: (.*)\.", page) == [
        *("A/claims", "B/claims"),
        *("A/table1", "A/seeds", "B/table1", "B/seeds"),
    ]
