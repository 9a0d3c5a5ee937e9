import numpy as np
import pandas as pd
import pytest
from scipy.special import expit

from pedlab.calibration.unlabelled import fit_despite_unlabelled, platt_for_scenes
from pedlab.core.scenes import Scene


@pytest.mark.parametrize("labelled", [0.7, 0.85, 1.0])
def test_the_true_curve_and_share_are_recovered(labelled):
    rng = np.random.default_rng(0)
    scores = rng.uniform(0, 100, 20_000)
    truth = expit(0.15 * scores - 6)
    platt, share = fit_despite_unlabelled(scores, rng.random(len(scores)) < labelled * truth)
    assert share == pytest.approx(labelled, abs=0.015)
    assert abs(platt.predict_proba(scores) - truth).max() < 0.03


def test_a_known_slope_holds_although_the_less_clear_people_go_unboxed():
    rng = np.random.default_rng(0)
    scores = rng.uniform(-8, 16, 5000)
    truth = expit(scores - 2)
    hits = rng.random(len(scores)) < truth * expit(0.2 * scores)
    free, known = (fit_despite_unlabelled(scores, hits, slope)[0] for slope in (None, 1))
    assert known.slope == pytest.approx(1)
    errors = [abs(platt.predict_proba(scores) - truth).mean() for platt in (known, free)]
    assert errors[0] < errors[1]


@pytest.mark.parametrize(("exhaustive", "top"), [(True, 0.8), (False, 1)])
def test_unboxed_people_count_against_a_detector_only_in_exhaustive_scenes(exhaustive, top):
    rng, box = np.random.default_rng(0), np.array([[0, 0, 41, 100]])
    scores = rng.choice([-9.0, -1, 1, 9], 2000)
    boxed = rng.random(2000) < 0.7 * expit(2 * scores)
    scenes = [
        Scene(str(n), None, str(n), box[: int(has)], exhaustive=exhaustive)
        for n, has in enumerate(boxed)
    ]
    table = pd.DataFrame({"image": [s.name for s in scenes], "score": scores})
    platt = platt_for_scenes(scenes, table.assign(x=0, y=0, w=41, h=100))
    assert platt.predict_proba([9]) == pytest.approx(top, abs=0.03)
