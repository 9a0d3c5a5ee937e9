from pathlib import Path

import pytest

from pedlab.reporting.tidy import read_tidy

ROOT = Path(__file__).parents[1]


@pytest.mark.parametrize(
    ("table", "query", "style"),
    [
        ("acf/table", "metric == 'lamr' and seed == 'mean'", "{:.2f}%"),
        ("acf/table", "metric == 'introspective_mse' and seed == 'mean'", "{:.3f}"),
        ("fairtrain/table1", "run == '1'", "{:.2f}%"),
        ("fairtrain/table1", "run == '11' and objective == 'recall'", "{:.2f}%"),
        ("fairtrain/ablations", "row == 'mined_hog_lbp'", "{:.2f}%"),
    ],
)
def test_the_readme_quotes_the_published_figures(table, query, style):
    (measured,) = read_tidy(ROOT / f"results/published/{table}.csv").query(query)["measured"]
    assert f"| {style.format(measured)} |" in (ROOT / "README.md").read_text(encoding="utf-8")
