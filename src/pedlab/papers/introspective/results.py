"""Every tidy table of the paper, from its rows."""

from collections.abc import Mapping, Sequence

import pandas as pd

from pedlab.detection.detector import Detector
from pedlab.detection.exact_scan import ExactScan
from pedlab.detection.soft_cascade import SoftCascade
from pedlab.papers.introspective import curves
from pedlab.papers.introspective.claims import claims
from pedlab.papers.introspective.given import given_rows
from pedlab.papers.introspective.rows import Row
from pedlab.papers.introspective.table import models_table, seeds_table, table1
from pedlab.papers.rows import Figures
from pedlab.recipes.scored import Scored
from pedlab.reporting.claims import claims_table


def tidy_tables(
    scanned: Sequence[Row],
    models: Mapping[str, Mapping[str, Detector]],
    given: Mapping[str, Mapping[str, Scored]],
    printed: Figures,
    caveat: str,
) -> dict[str, pd.DataFrame]:
    """`models`, and the detectors that are `given` as files, are by name and then by seed."""
    others = [row for name, run in given.items() for row in given_rows(name, run["0"].matches)]
    rows, drawn = [*scanned, *others], [row for row in scanned if not row.variant]
    paper = {row.name: printed.get(row.name, {}) for row in rows}
    facts = {(name, seed): _facts(models[name][seed]) for name in models for seed in models[name]}
    in_paper = [row for row in rows if row.in_paper]
    return {
        "table1": table1(rows, paper, caveat),
        "seeds": seeds_table(scanned, caveat),
        "claims": claims_table(claims(rows, paper), caveat),
        "models": models_table(facts, caveat),
        "fig3": curves.curves(curves.det_curve, in_paper, caveat),
        "fig4": curves.curves(curves.entropy_curve, in_paper, caveat),
        "fig5": curves.curves(curves.detection_reliability, drawn + others, caveat),
        "fig6": curves.curves(curves.window_reliability, drawn, caveat),
    }


def _facts(detector: Detector) -> dict[str, float]:
    match detector.classifier:
        case ExactScan(model=model):
            return model.facts
        case SoftCascade(floor=floor):
            return {"floor": floor}
    return {}
