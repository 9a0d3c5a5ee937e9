"""Every tidy table of the paper, from its rows."""

from collections.abc import Mapping, Sequence

import pandas as pd

from pedlab.detection.detector import Detector
from pedlab.detection.exact_scan import ExactScan
from pedlab.papers.introspective import curves
from pedlab.papers.introspective.claims import claims
from pedlab.papers.introspective.rows import Row
from pedlab.papers.introspective.table import Figures, models_table, seeds_table, table1
from pedlab.reporting.claims import claims_table


def tidy_tables(
    rows: Sequence[Row], models: Mapping[str, Detector], printed: Figures, caveat: str
) -> dict[str, pd.DataFrame]:
    paper = {row.name: printed.get(row.name, {}) for row in rows}
    scans = {name: model.classifier for name, model in models.items()}
    facts = {name: scan.model.facts for name, scan in scans.items() if isinstance(scan, ExactScan)}
    in_paper = [row for row in rows if row.in_paper]
    return {
        "table1": table1(rows, paper, caveat),
        "seeds": seeds_table(rows, caveat),
        "claims": claims_table(claims(rows, paper), caveat),
        "models": models_table(facts, caveat),
        "fig3": curves.curves(curves.det_curve, in_paper, caveat),
        "fig4": curves.curves(curves.entropy_curve, in_paper, caveat),
        "fig5": curves.curves(curves.detection_reliability, rows, caveat),
        "fig6": curves.curves(curves.window_reliability, rows, caveat),
    }
