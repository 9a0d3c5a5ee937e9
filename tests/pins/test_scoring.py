from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from pedlab.calibration.isotonic import Isotonic
from pedlab.calibration.platt import Platt
from pedlab.calibration.unlabelled import fit_despite_unlabelled
from pedlab.evaluation.scoring import match_test
from pedlab.evaluation.summary import summarise

METRICS = "lamr", "brier", "calibration_error", "introspective_mse"


@pytest.fixture(scope="module")
def matches(drawn):
    """Of a careless detector, on forty scenes that have ignore regions too."""
    rng, scenes, tables = np.random.default_rng(0), [], []
    for index in range(40):
        heights = rng.uniform(100, 250, (9, 1))
        boxes = np.hstack([rng.uniform(0, 500, (9, 2)), heights * rng.uniform(0.3, 0.5), heights])
        name, count = f"scene{index}", index % 4
        scene = replace(drawn.test[0], name=name, group=name)
        scenes.append(replace(scene, people=boxes[:count], ignored=boxes[4:5]))
        seen = rng.integers(0, 9, 12)
        found = boxes[seen] + rng.normal(0, 0.05, (12, 4)) * heights[seen]
        score = rng.normal(3 * (seen < count), 1.5)
        table = pd.DataFrame(found, columns=list("xywh")).assign(image=name, score=score)
        tables.append(table.assign(probability=1 / (1 + np.exp(2 - score))))
    return match_test(replace(drawn, test=scenes), pd.concat(tables, ignore_index=True))


def test_matching(pin, digest, matches):
    pin(1e-6, rows=digest(matches.row), hits=matches.row[matches.hit], people=matches.people)


def test_metrics(pin, matches):
    estimates = summarise(matches)
    pin(1e-6, **{name: [estimates[name].value, *estimates[name].interval] for name in METRICS})


def test_calibration(pin, matches):
    examples, at = (matches.score, matches.hit), np.linspace(-2, 6, 17)
    tolerant, share = fit_despite_unlabelled(*examples)
    pin(platt=Platt.fit(*examples).predict_proba(at))
    pin(isotonic=Isotonic.fit(*examples).predict_proba(at))
    pin(1e-3, despite_unlabelled=tolerant.predict_proba(at), share=share)
