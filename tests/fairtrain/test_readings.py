from dataclasses import replace
from itertools import combinations

import cv2
import numpy as np
import pytest
from numpy.random import default_rng
from scipy import stats

from pedlab.core.errors import PedlabError
from pedlab.core.scenes import Scene
from pedlab.detection.tables import detect_scenes
from pedlab.evaluation.miss_rate import lamr
from pedlab.evaluation.scoring import match_test
from pedlab.learners.random_forest import RandomForest
from pedlab.papers.fairtrain.readings.control import compare_learners
from pedlab.papers.fairtrain.readings.design import Design
from pedlab.papers.fairtrain.readings.measuring import (
    SIDE_FIGURES,
    Measures,
    camera_scenes,
    measure,
)
from pedlab.papers.fairtrain.readings.plot import plot_readings
from pedlab.papers.fairtrain.readings.results import Results
from pedlab.parts import build
from pedlab.recipes.methods import Training
from pedlab.reporting.seeds import across_seeds
from pedlab_recipes import load_config, recipes_of
from pedlab_recipes.papers import paper_figures


def choice(step, within_text=True, confounded_with=(), **changes):
    fields = {"step": step, "within_text": within_text, "confounded_with": confounded_with}
    return {"about": " ".join(changes), "changes": changes, **fields}


DESIGN = Design.of(
    {
        "height": choice("suppression", False, height_weight=2),
        "vote": choice("rejectors", by_vote=True),
        "people": choice("selection", on_people=0.25),
        "lax": choice("cascade", most_dropped=0.7),
        "parents": choice("cascade", confounded_with=("people", "lax"), spare_parents=40),
    }
)


def test_in_the_configs_design_every_two_choices_meet_equally_often_in_each_way():
    design = Design.of(build(load_config({})["readings"]["choices"]))
    assert design.readings[0] == frozenset()
    for a, b in combinations(design.choices, 2):
        pairs = [(a in reading, b in reading) for reading in design.readings]
        assert set(np.unique(pairs, axis=0, return_counts=True)[1]) == {len(pairs) // 4}


def test_a_choice_cannot_follow_a_later_one_or_change_what_is_not_there():
    with pytest.raises(PedlabError, match="earlier step"):
        Design.of({"a": choice("selection", confounded_with=("b",)), "b": choice("cascade")})
    with pytest.raises(PedlabError, match="height cannot change"):
        DESIGN.changed(build({"kind": "greedy_nms"}), "suppression", frozenset({"height"}))


def test_people_too_small_for_the_model_are_ignored_on_a_camera():
    frame = Scene("1", None, "", np.array([[0, 0, 41, 100], [0, 0, 40, 99.0]]), np.ones((1, 4)))
    first, second = camera_scenes({"a": [frame], "b": [frame]}, 100)
    assert (first.people[:, 3].tolist(), first.ignored[:, 3].tolist()) == ([100], [1, 99])
    assert first.name != second.name


@pytest.fixture(scope="module")
def rows():
    recipes = recipes_of(load_config({}), "inria-scale0.03")
    rows = (build(recipes[f"fairtrain/{row}"].settings) for row in ("run2", "run6_recall"))
    selection = build(
        {"kind": "instance_selection", "negatives": 500, "near_copies": 4, "dropped_share": 0.6}
    )
    return [row | {"rejectors": 2, "selection": selection} for row in rows]


def test_a_shared_scan_gives_what_each_readings_own_detector_would(dataset, rows):
    measures = measure(DESIGN, frozenset({"people"}), rows, dataset, [], seed=1)
    assert len(measures.readings) == 8
    for made in ({"people", "parents"}, {"people", "lax", "vote", "height"}):
        reading = frozenset(made)
        steps = ("selection", "cascade", "suppression")
        row = rows[1] | {step: DESIGN.changed(rows[1][step], step, reading) for step in steps}
        detector = Training(dataset, row, 1, 1, 1).fairtrain()
        classifier = DESIGN.changed(detector.classifier, "rejectors", reading)
        found = detect_scenes(replace(detector, classifier=classifier), dataset.test)
        at = measures.readings.index(DESIGN.name(reading)), measures.quantities.index("run 6, test")
        assert measures.values[(*at, 0)] == pytest.approx(lamr(match_test(dataset, found)))


def test_without_doubt_about_the_images_the_interval_is_students():
    seeds = np.array([0.2, 0.3, 0.37])
    estimate = across_seeds(np.repeat(seeds[:, None], 1001, axis=1))
    expected = stats.ttest_1samp(seeds, 0).confidence_interval()
    assert estimate.interval == pytest.approx(tuple(expected), abs=0.005)


def planted(seed):
    """On the test scenes, `people` helps run 6. On the hold-out, `lax` and `height` do."""
    quantities = ("run 2, test", "run 6, test", "run 2, hold-out", "run 6, hold-out", *SIDE_FIGURES)
    values = [
        [0.4, 0.5 - 0.3 * ("people" in each), 0.5, 0.5 - 0.1 * len(each & {"lax", "height"})]
        + [0.5] * len(SIDE_FIGURES)
        for each in DESIGN.readings
    ]
    noise = default_rng(seed).normal(0, 1e-4, (len(values), len(quantities), 201))
    names = tuple(map(DESIGN.name, DESIGN.readings))
    return Measures(seed, names, quantities, np.array(values)[..., None] + noise)


@pytest.fixture(scope="module")
def results():
    return Results(
        DESIGN, [planted(seed) for seed in range(3)], paper_figures("fairtrain"), "made up"
    )


def test_planted_effects_are_found_with_what_they_are_confounded_with(results):
    effects = results.effects().query("run == 'run 6' and scenes == 'test'").set_index("choice")
    assert effects["measured"].round().to_dict() == {
        each.about: -30 * (name == "people") for name, each in DESIGN.choices.items()
    }
    assert effects.loc["on_people", "confounded_with"] == "lax with parents"
    assert effects.loc["by_vote", "confounded_with"] == ""


def test_verdicts_are_counted_by_the_kind_of_reading(results):
    counts = results.verdicts().set_index(["claim", "kind", "verdict"])["measured"].sort_index()
    for claim in (
        "The balanced cascade beats the plain one",
        "Run 6 reaches the paper's miss rate",
    ):
        assert counts[claim, "within the text"].to_dict() == {
            "holds": 4,
            "inconclusive": 0,
            "fails": 4,
        }


def test_the_best_reading_is_chosen_without_the_test_scenes(results):
    chosen = results.best().groupby("chosen")["reading"].first()
    assert (
        "lax" in chosen["Best within the text"] and "height" not in chosen["Best within the text"]
    )
    assert "lax" in chosen["Best of all"] and "height" in chosen["Best of all"]


def test_the_tables_say_when_no_camera_validated(results):
    seed = planted(0)
    cameras = replace(
        seed,
        quantities=(*seed.quantities, "run 2, cameras", "run 6, cameras"),
        values=np.hstack([seed.values, seed.values[:, :2]]),
    )
    assert set(Results(DESIGN, [cameras], {}, "made up").best()["data"]) == {"made up"}
    for table in (results.best(), results.effects(), results.verdicts(), results.every_reading()):
        assert table["data"].str.contains("for want of camera frames").all()


def test_a_design_that_is_not_whole_is_refused():
    whole = planted(0)
    part = replace(whole, seed=1, readings=whole.readings[:4], values=whole.values[:4])
    with pytest.raises(PedlabError, match="12 readings were not measured"):
        Results(DESIGN, [whole, part], {}, "")


def test_the_plot_follows_the_tables(results, tmp_path):
    tables = results.every_reading(), results.effects(), results.verdicts()
    plot_readings(*tables, tmp_path / "a.png")
    plot_readings(tables[0], tables[1].assign(measured=0), tables[2], tmp_path / "b.png")
    assert (tmp_path / "a.png").read_bytes() != (tmp_path / "b.png").read_bytes()


@pytest.mark.skipif(not hasattr(cv2, "ml"), reason="this OpenCV has no learners")
def test_opencvs_learners_and_ours_tell_people_from_background(dataset, rows):
    row = rows[0] | {"holdout": {"people": 0.2, "background": 0.5}}
    table = compare_learners(row, RandomForest(10), dataset.train, seed=0)
    dropped = table.pivot(index="learner", columns="quantity", values="measured")
    assert len(dropped) == 4
    assert (dropped["Negatives dropped (%)"] > dropped["People dropped (%)"] + 20).all()
