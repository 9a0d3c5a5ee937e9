from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit
from scipy.stats import entropy
from sklearn.isotonic import IsotonicRegression
from sklearn.metrics import precision_score, recall_score, roc_auc_score

from pedlab.core.errors import PedlabError
from pedlab.core.scenes import Scene
from pedlab.evaluation.matching import Matches, match
from pedlab.evaluation.miss_rate import lamr
from pedlab.papers.introspective import confident, curves
from pedlab.papers.introspective.claims import claims
from pedlab.papers.introspective.corrections import SIGMOID, fit_corrections
from pedlab.papers.introspective.examples import example_scenes
from pedlab.papers.introspective.plots import plot_reliabilities
from pedlab.papers.introspective.raw_windows import bin_windows, on_people
from pedlab.papers.introspective.rows import Row
from pedlab.papers.introspective.table import seeds_table, table1
from pedlab.reporting.tidy import read_tidy, write_tidy


def drawn(seed, calibrate=expit):
    """Detections that are people with probability expit(score)."""
    rng = np.random.default_rng(seed)
    score = -np.sort(rng.normal(0, 2, 600))
    image, hit = rng.integers(40, size=600), rng.random(600) < expit(score)
    people = np.bincount(image[hit], minlength=40) + rng.integers(2, size=40)
    return Matches(np.arange(600), image, score, calibrate(score), hit, people)


def row_of(matches, correction="platt", windows=None):
    return Row("adaboost", correction, "AdaBoost", matches, windows=windows, seconds=np.ones(40))


@pytest.mark.parametrize("seed", range(4))
def test_confident_metrics_agree_with_scikit_learn(seed):
    matches = drawn(seed, lambda score: expit(score).round(1))
    weights = np.random.default_rng(seed).integers(3, size=(1, 40))
    kept = np.repeat(matches.row, weights[0, matches.image] * (matches.probability > 0.5))
    hit, p = matches.hit[kept], matches.probability[kept]
    missed = weights[0] @ matches.people - hit.sum()
    labels, every_p = np.append(hit, np.ones(missed)), np.append(p, np.zeros(missed))
    for metric, expected in {
        confident.auc: roc_auc_score(labels, every_p),
        confident.precision: precision_score(labels, every_p > 0.5),
        confident.recall: recall_score(labels, every_p > 0.5),
        confident.false_negatives: missed,
        confident.false_positives: (~hit).sum(),
        confident.false_positive_entropy: entropy([p[~hit], 1 - p[~hit]], base=2).mean(),
        confident.underconfidence: hit.mean() - p.mean(),
    }.items():
        assert metric(matches, weights) == pytest.approx(expected), metric
    assert confident.auc(matches, weights, False) == pytest.approx(roc_auc_score(hit, p))


def test_a_det_curve_gives_the_lamr_unless_probabilities_saturate():
    matches = drawn(0)
    assert curves.det_curve(row_of(matches))["lamr"].iloc[0] == pytest.approx(lamr(matches))
    saturated = curves.det_curve(row_of(replace(matches, probability=np.ones(600))))
    assert saturated["fppi"].tolist() == [0, (~matches.hit).sum() / 40]
    assert saturated["lamr"].iloc[0] == 1


def test_a_raw_window_is_a_person_if_it_would_match_alone():
    rng = np.random.default_rng(0)
    scene = Scene("a", None, "a", np.array([[10.0, 10, 70, 100], [50, 20, 30, 90]]))
    heights = rng.uniform(60, 140, 60)
    boxes = np.column_stack(
        [rng.uniform(10, 50, 60), rng.uniform(0, 30, 60), 0.41 * heights, heights]
    )
    table = pd.DataFrame(boxes, columns=list("xywh")).assign(image="a", score=1)
    expected = [match([scene], table[i : i + 1]).hit[0] for i in range(60)]
    assert 10 < sum(expected) < 50
    assert on_people(boxes, scene.people).tolist() == expected


def test_window_bins_pool_scenes_by_weight_and_hide_thin_bins():
    p, hit = np.array([0.02, 0.08, 0.95]), np.array([False, True, True])
    scenes = [bin_windows(p, hit, np.array([30, 10, 1])).assign(scene=i) for i in range(20)]
    matches = replace(drawn(0), people=np.ones(20))
    (shown,) = curves.window_reliability(row_of(matches, windows=pd.concat(scenes))).itertuples()
    assert (shown.bin, shown.evaluated, shown.windows) == (0, 40, 800)
    assert (shown.probability, shown.precision) == pytest.approx((0.035, 0.25))


def test_a_row_without_confident_detections_keeps_its_panel(tmp_path):
    rows = [row_of(drawn(0)), row_of(drawn(0, np.zeros_like), "isotonic")]
    write_tidy(curves.curves(curves.detection_reliability, rows, "drawn"), tmp_path / "bins.csv")
    bins = read_tidy(tmp_path / "bins.csv")
    assert bins.groupby("panel", sort=False)["precision"].count().tolist() == [5, 0]
    plot_reliabilities(bins, tmp_path / "bins.png", "detections", 0.5)
    assert (tmp_path / "bins.png").stat().st_size


@pytest.mark.parametrize(("gain", "verdict"), [(0.2, "holds"), (9, "fails")])
def test_verdicts_follow_the_measurements(gain, verdict):
    rows = [row_of(drawn(0, lambda score: expit(gain * score)), "isotonic")]
    assert [(claim.statement, claim.verdict) for claim in claims(rows, {})] == [
        ("Isotonic is underconfident", verdict)
    ]


def test_a_true_calibration_beats_a_saturated_one():
    rows = [row_of(drawn(0, lambda score: expit(score + 9)), "sigmoid"), row_of(drawn(0))]
    paper = {
        "adaboost sigmoid": {"introspective_mse": 3},
        "adaboost platt": {"introspective_mse": 1},
    }
    by_mse, by_calibration = claims(rows, paper)
    assert (by_mse.verdict, by_mse.paper, by_calibration.verdict) == ("holds", 2, "holds")


def test_a_row_averages_its_seeds_and_lists_each():
    row = replace(row_of(drawn(0)), repeats=(replace(row_of(drawn(1)), seed="1"),))
    expected = [100 * lamr(drawn(seed)) for seed in (0, 1)]
    seeds, means = (
        table.query("metric == 'lamr'") for table in (seeds_table([row], ""), table1([row], {}, ""))
    )
    assert seeds["measured"].tolist() == pytest.approx(expected)
    assert means["measured"].item() == pytest.approx(np.mean(expected))


def test_example_scenes_show_most_outcomes_with_fewest_overlaps():
    boxes = pd.DataFrame({"scene": [0, 1, 1, 1, 2, 2, 3, 3, 3], "outcome": list("aabbababc")})
    boxes = boxes.assign(x=[0, 0, 5, 40, 0, 20, 0, 1, 2], y=0, w=10, h=10)
    assert example_scenes(boxes) == [3, 2]


def test_corrections_allow_for_unlabelled_people_alike():
    rng = np.random.default_rng(0)
    scores = rng.normal(0, 4, 5000)
    hits = rng.random(5000) < 0.8 * expit(scores)
    fitted, share = fit_corrections(scores, hits, False, 3)
    assert share == pytest.approx(0.8, abs=0.03)
    bounded = IsotonicRegression(y_max=share).fit_transform(scores, hits) / share
    np.testing.assert_allclose(fitted["isotonic"].predict_proba(scores), bounded, atol=1e-9)
    for name in ("platt", "isotonic"):
        assert np.abs(fitted[name].predict_proba(scores) - expit(scores)).mean() < 0.03
    assert fitted["driftless_sigmoid"].predict_proba([4]) == SIGMOID.predict_proba([1])
    exhaustive, _ = fit_corrections(scores, hits, True, 3)
    assert exhaustive["platt"] == fitted["plain_platt"]
    with pytest.raises(PedlabError, match="both true and false"):
        fit_corrections(scores, hits | True, False, 3)
