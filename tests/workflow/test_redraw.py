import json
import re
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
from PIL import Image

from pedlab.reporting.tidy import write_tidy

ROOT = Path(__file__).parents[2]
PUBLISHED = ROOT / "results/published"


def snakemake(folder, *arguments):
    """In a folder with no data and no results."""
    options = ["--snakefile", ROOT / "Snakefile", "--directory", folder, "--cores", "2"]
    command = [sys.executable, "-m", "snakemake", *arguments, *options]
    return subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)


def same(published, redrawn):
    if published.suffix != ".png":
        return published.read_bytes() == redrawn.read_bytes()
    old, new = (np.array(Image.open(path), int) for path in (published, redrawn))
    return old.shape == new.shape and np.abs(old - new).max() < 32  # edges may round otherwise


def test_every_published_table_and_plot_is_redrawn_from_its_csv(tmp_path):
    drawn = [path for path in PUBLISHED.rglob("*.*") if path.suffix not in (".csv", ".json")]
    assert {path.suffix for path in drawn} == {".md", ".tex", ".png"}
    shutil.copytree(PUBLISHED, tmp_path / "results/published")
    for path in drawn:
        (tmp_path / path.relative_to(ROOT)).write_bytes(b"")  # so that copying cannot pass
    run = snakemake(tmp_path, "redraw")
    assert run.returncode == 0, run.stdout
    differing = []
    for path in drawn:
        *dataset, target, name = path.relative_to(PUBLISHED).parts
        if not same(path, tmp_path / "results" / "-".join(["redrawn", *dataset]) / target / name):
            differing.append(f"{target}/{name}")
        assert not (tmp_path / path.relative_to(ROOT)).read_bytes()
    assert not differing


def test_a_plot_without_its_csv_is_named(tmp_path):
    (tmp_path / "results/published/caltech/best").mkdir(parents=True)
    (tmp_path / "results/published/caltech/best/miss_rate.png").touch()
    run = snakemake(tmp_path, "redraw")
    assert run.returncode and "results/published/caltech/best/miss_rate.csv" in run.stdout


def test_the_report_shows_a_table_as_text_and_says_that_the_demo_is_synthetic(tmp_path):
    name = "</script><b>{{ 7 * 6 }}"
    table = pd.DataFrame({"detector": [name], "paper": 19.01, "measured": 52.73, "data": ""})
    write_tidy(table, tmp_path / "results/demo/mine/claims.csv")
    for options in ([], ["--report", tmp_path / "report.html"]):
        run = snakemake(tmp_path, "results/demo/mine/claims.md", *options)
        assert run.returncode == 0, run.stdout
    report = (tmp_path / "report.html").read_text(encoding="utf-8")
    page = json.loads(re.search(r"var workflow_desc = (.*);\n", report)[1])
    cells = re.findall(r"<td[^>]*>(.*?)</td>", page)
    assert cells == ["&lt;/script&gt;&lt;b&gt;{{ 7 * 6 }}", "19.01", "52.73"]
    assert "data is synthetic" in page and "Each claim of the paper" in page
    assert "system-message" not in page  # how docutils marks a mistake in a template
    assert not re.search(r"<(script|link|img)[^>]* (src|href)=.https?:", report)
