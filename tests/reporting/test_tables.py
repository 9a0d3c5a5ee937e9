import re
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from pedlab.evaluation.bootstrap import Estimate
from pedlab.papers.rendering import layout_of, render
from pedlab.reporting.seeds import over_seeds
from pedlab.reporting.tables import lay_out, result, write_table
from pedlab.reporting.tidy import read_tidy

PUBLISHED = Path(__file__).resolve().parents[2] / "results/published"
TABLES = [path.with_suffix(".csv") for path in sorted(PUBLISHED.glob("**/*.md"))]
ODD_NAMES = [r"_a|b & <i> $\nope$", "[1] 5% #\n{y}", "*^~", "</script>", "007", "1e5", "Zoë"]


def table(*names, caveat="synthetic data", paper=None):
    estimate = Estimate(0.15, np.linspace(0.1, 0.2, 101))
    return pd.DataFrame({"detector": n, **result(estimate, caveat, paper, 100)} for n in names)


def panels(frame):
    return [panel.rows for panel in lay_out(frame, layout_of(frame)).panels]


def published(name):
    return panels(read_tidy(PUBLISHED / f"{name}.csv"))


def test_markdown_shows_figures_and_keeps_names_as_text():
    lines = lay_out(table(ODD_NAMES[0], "007", paper=17.0)).to_markdown().splitlines()
    assert [re.sub(" +", " ", line) for line in lines[2:]] == [
        r"| \_a\|b &amp; &lt;i&gt; \$\\nope\$ | 17 | 15.00 | 10.25 to 19.75 |",
        "| 007 | 17 | 15.00 | 10.25 to 19.75 |",
        "",
        "Measured on synthetic data.",
    ]


def test_latex_keeps_names_as_text():
    latex = lay_out(table("[1] 5% a_b & \\x\n{y}")).to_latex()
    assert r"{[}1{]} 5\% a\_b \& \textbackslash{}x \{y\} & 15.00 & 10.25 to 19.75 " in latex
    assert "synthetic data" in latex
    assert r"\begin{tabular}{lrr}" in latex


def test_html_keeps_names_as_text():
    page = lay_out(table("</script><b>&", caveat="<i>"), notice="<u>").to_html()
    assert "&lt;/script&gt;&lt;b&gt;&amp;" in page and "Measured on &lt;i&gt;." in page
    assert "&lt;u&gt;" in page


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs LaTeX")
def test_latex_compiles_and_keeps_to_the_page(tmp_path):
    write_table(table(*ODD_NAMES, caveat=ODD_NAMES[1]), tmp_path / "odd.tex")
    files = [tmp_path / "odd.tex", *(path.with_suffix(".tex") for path in TABLES)]
    body = "\n\n".join(path.read_text(encoding="utf-8") for path in files)
    preamble = r"\documentclass{article}\usepackage{booktabs}\usepackage[margin=1in]{geometry}"
    document = rf"{preamble}\begin{{document}}{body}\end{{document}}"
    (tmp_path / "all.tex").write_text(document, encoding="utf-8")
    command = ["pdflatex", "-interaction=nonstopmode", "all.tex"]
    log = subprocess.run(command, cwd=tmp_path, capture_output=True, check=True).stdout
    assert b"Overfull" not in log


def test_counts_and_exact_figures_have_no_needless_decimals():
    counts = table("a").assign(metric="tp", measured=421.0, low=380.67, high=462.2)
    assert lay_out(counts).panels[0].rows[1] == ("a", "tp", "421", "381 to 462")
    facts = pd.DataFrame({"fact": ["n", "share"], "measured": [3e6, 0.00042], "data": ""})
    assert panels(facts) == [[("Fact", "Measured"), ("n", "3000000"), ("share", "0.00042")]]


def test_the_range_over_seeds_stands_apart_from_the_interval(tmp_path):
    seeds = [Estimate(value, np.linspace(value - 0.01, value + 0.01, 101)) for value in (0.1, 0.3)]
    rows = {"two": over_seeds(seeds), "one": over_seeds(seeds[:1])}
    frame = pd.DataFrame({"row": name} | result(each, "", None, 100) for name, each in rows.items())
    write_table(frame, tmp_path / "t.csv")
    assert panels(read_tidy(tmp_path / "t.csv"))[0][1:] == [
        ("two", "20.00", "19.05 to 20.95", "10.00 to 30.00 (n = 2)"),
        ("one", "10.00", "9.05 to 10.95", ""),
    ]


def test_the_csv_alone_gives_the_same_table_and_holds_no_formula(tmp_path):
    original = table("NA", "007", "+ splicing", "=1+1", "'quoted'", caveat="")
    write_table(original, tmp_path / "t.csv")
    assert not any(line[0] in "=+" for line in (tmp_path / "t.csv").read_text().splitlines())
    render(tmp_path / "t.csv", tmp_path / "t.md")
    assert (tmp_path / "t.md").read_text() == lay_out(original).to_markdown()
    assert "Measured on" not in lay_out(original).to_markdown()


@pytest.mark.parametrize("text", ["claim,measured,data\n", "row,change,measured,data\n"])
def test_a_table_without_rows_keeps_its_headings(tmp_path, text):
    (tmp_path / "t.csv").write_text(text)
    paths = [tmp_path / f"t.{suffix}" for suffix in ("md", "tex", "html")]
    render(tmp_path / "t.csv", *paths)
    assert all("Measured" in path.read_text() for path in paths)


def test_an_ablation_shows_its_difference_from_its_parent_on_each_set_of_scenes(tmp_path):
    (tmp_path / "t.csv").write_text(
        "row,change,lamr_on,measured,low,high,data,parent,difference,difference_low,difference_high\n"
        "base,Nothing,validation,20,18,22,,,,,\n"
        "base,Nothing,test,30,28,32,,,,,\n"
        "more_trees,Twice the trees,validation,19,17,21,,base,-1,-1.5,-0.5\n"
        "more_trees,Twice the trees,test,32,30,34,,base,2,1,3\n"
    )
    ((headings, base, child),) = panels(read_tidy(tmp_path / "t.csv"))
    assert dict(zip(headings, child, strict=True)) == {
        "Row": "More trees",
        "Change": "Twice the trees",
        "Parent": "Base",
        "LAMR (%), validation": "19.00 (17.00 to 21.00)",
        "Difference from parent, validation": "-1.00 (-1.50 to -0.50)",
        "LAMR (%), test": "32.00 (30.00 to 34.00)",
        "Difference from parent, test": "2.00 (1.00 to 3.00)",
    }
    assert base[2:5] == ("", "20.00 (18.00 to 22.00)", "")


def test_fairtrains_tables_have_the_papers_rows():
    ((_, *runs),) = published("fairtrain/table1")
    assert [run[0] for run in runs] == [str(number) for number in range(1, 13)]
    assert runs[10][:6] == (
        *("11", "300K", "5", "EM (random forest)"),
        *("LAMR / Recall", "19.52 / 19.01"),
    )
    inria, caltech = published("fairtrain/table2")
    assert (inria[11][:2], inria[16][:2]) == (
        ("FairTrain, HOG", "19.01"),
        ("FairTrain, HOG+LBP", "17.08"),
    )
    assert (caltech[2][:2], caltech[16][:2]) == (("DPM", "63.26"), ("WordChannels", "42.3"))


def test_introspectives_table_has_the_papers_rows_and_columns():
    headings, *rows = published("introspective/table1")[0]
    assert headings[2:] == ("TP", "FN", "FP", "Precision", "Recall", "AUC", "MSE", "Runtime (s)")
    printed = [re.search(r"\((.*)\)", row[4])[1] for row in rows]
    assert printed == ["326", "93", "64", "118", "341", "1030", "4792", "548", "1811"]


@pytest.mark.parametrize("path", TABLES, ids=lambda path: f"{path.parent.name}/{path.stem}")
def test_a_published_table_is_short_loses_no_figure_and_shows_no_code_name(path):
    frame = read_tidy(path)
    grids = panels(frame)
    assert max(map(len, grids)) <= 50
    text = " ".join(cell for grid in grids for row in grid for cell in row)
    assert "_" not in text
    listed = lay_out(frame).panels[0].cells["Measured"]
    assert set(listed) - {""} <= set(text.split())
