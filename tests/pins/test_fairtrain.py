import numpy as np
import pytest
from numpy.random import default_rng

from pedlab.features.pyramid import Pyramid
from pedlab.parts import build
from pedlab.training.holdout import choose_background

SELECTION = {"kind": "instance_selection", "negatives": 600, "near_copies": 3, "dropped_share": 0.6}
MINING = {
    "kind": "mining",
    "learner": {"kind": "adaboost", "trees": 1, "bins": 64},
    "warm_up": [8],
    "new_negatives": 50,
    "per_image": 25,
    "kept_negatives": 200,
    "body_parts": 2,
    "mining_drift": 0.02,
    "final_drift": 0,
}
ADABOOST = {"kind": "adaboost", "trees": 12, "feature_share": 0.03125, "bins": 32}
FOREST = {"kind": "random_forest", "trees": 8, "features_per_node": 8, "features_per_tree": 32}
CASCADE = {"kind": "cascade", "learner": ADABOOST, "added_trees": 4, "training_size": 300}


@pytest.fixture(scope="module")
def features():
    return build({"kind": "joined", "parts": [{"kind": "hog"}, {"kind": "edges"}]})


@pytest.fixture(scope="module")
def pool(drawn, features):
    return build(SELECTION).select(drawn.train, features, default_rng(0))


@pytest.fixture(scope="module")
def space(pool, features):
    return pool.space(features)


def first_sets(pool, balanced=True):
    return pool.first_sets(pool.clean_negatives(), 1000, balanced, default_rng(0))


def rows(samples):
    return np.column_stack([samples.upper, samples.lower, samples.labels])


def scores(model, space):
    return model.decision_function(space.X[::25])


@pytest.mark.parametrize("kind", ["hog", "lbp", "edges"])
def test_features(pin, digest, drawn, kind):
    scene = drawn.test[0]
    pyramid = Pyramid(scene.read(), build({"kind": "joined", "parts": [{"kind": kind}]}))
    pin(0.02, people=digest(pyramid.describe(scene.people)))
    pin(0.02, maps=[digest(level.maps) for level in list(pyramid.levels())[::5]])


def test_pool(pin, digest, drawn, pool):
    groups = sorted({scene.group for scene in drawn.train})
    set_aside = choose_background(drawn.train, 0.7, default_rng(0))
    pin(set_aside=[groups.index(group) for group in set_aside], counts=[pool.people, pool.near])
    pin(0.02, X=digest(pool.X), edges=[pool.edge_filter.edgeness, pool.edge_filter.symmetry])


def test_mined_pool(pin, digest, drawn, features):
    selection = build(SELECTION | {"mining": MINING, "negatives": 100})
    pin(0.02, X=digest(selection.select(drawn.train, features, default_rng(0)).X))


def test_tomek(pin, pool):
    X = default_rng(0).integers(0, 256, (120, 4), np.uint8)
    mixed = build(
        {"kind": "pool", "X": X, "people": 40, "near": 10, "edge_filter": pool.edge_filter}
    )
    pin(clean=mixed.clean_negatives().upper)


@pytest.mark.parametrize("balanced", [True, False])
def test_splicing(pin, digest, pool, space, balanced):
    sets = first_sets(pool, balanced)
    pin(training=digest(rows(sets.training)), validation=digest(rows(sets.validation)))
    pin(0.02, windows=digest(space.rows(sets.validation)))


@pytest.mark.parametrize(
    ("objective", "balanced"), [("recall", True), ("window_lamr", True), ("window_lamr", False)]
)
def test_cascade(pin, digest, pool, space, objective, balanced):
    cascade = build(CASCADE | {"objective": {"kind": objective}, "balanced": balanced})
    first = cascade.train_stage(0, space, first_sets(pool, balanced), default_rng(0))
    second = cascade.train_stage(1, space, first, default_rng(1))
    pin(
        stages=[
            [s.score, s.recall, s.negatives_passed, s.negatives_spared] for s in (first, second)
        ],
        scores=scores(second.rejector, space),
        left=digest(rows(second.validation)),
    )


@pytest.mark.parametrize("learner", [ADABOOST | {"thinning": 4}, FOREST], ids=["boosted", "forest"])
def test_em(pin, digest, pool, space, learner):
    em = {"kind": "em", "learner": learner, "objective": {"kind": "window_lamr"}, "iterations": 20}
    sets = first_sets(pool)
    run = build(em | {"first_share": 0.2}).run(
        space, sets.training, sets.validation, default_rng(0)
    )
    pin(scores=run.scores, sizes=run.sizes, weights=digest(run.weights))
    pin(best=digest(rows(run.best_training)), model=scores(run.best_model, space))


@pytest.mark.parametrize("final", ["forest_grid", "real_adaboost"])
def test_detector(pin, pool, space, features, detections, final):
    cascade = build(CASCADE | {"objective": {"kind": "recall"}})
    stage = cascade.train_stage(0, space, first_sets(pool), default_rng(0))
    training = cascade.bootstrap(1, space, stage, default_rng(1))[-1].training
    X, y = space.rows(training), training.labels
    if final == "forest_grid":
        grid = {"trees": [8, 16], "max_depth": [2, 12], "features_per_node": [4, 24]}
        _, model = build({"kind": final, **grid}).choose(X, y, default_rng(2))
    else:
        model = build({"kind": final, "trees": 16, "depth": 5}).fit(X, y, default_rng(2))
    stages = {"edge_filter": pool.edge_filter, "stages": [stage.rejector], "final": model}
    parts = {
        "classifier": {"kind": "rejectors", **stages, "threshold": 0.58},
        "suppression": {"kind": "threshold_nms"},
    }
    detector = build({"kind": "detector", "features": features, **parts})
    pin(1e-3, scores=scores(model, space), detections=detections(detector))


@pytest.mark.parametrize("of_union", [False, True])
def test_suppression(pin, crowd, of_union):
    pin(kept=np.column_stack(build({"kind": "threshold_nms", "of_union": of_union})(*crowd)))


@pytest.mark.parametrize(
    ("field", "value"), [("on_people", 0.25), ("nearest_person", True), ("even_scales", True)]
)
def test_readings_of_the_pool(pin, digest, drawn, features, field, value):
    selection = build(SELECTION | {"negatives": 200, field: value})
    pin(0.02, X=digest(selection.select(drawn.train, features, default_rng(0)).X))


@pytest.mark.parametrize(
    ("field", "value"), [("most_dropped", 0.7), ("least_recall", 1), ("spare_parents", 40)]
)
def test_readings_of_the_cascade(pin, pool, space, field, value):
    cascade = build(CASCADE | {"objective": {"kind": "recall"}, field: value})
    stage = cascade.train_stage(0, space, first_sets(pool), default_rng(0))
    pin(passed=[stage.recall, stage.negatives_passed], scores=scores(stage.rejector, space))


@pytest.mark.parametrize("field", ["by_vote", "mean_score"])
def test_readings_of_the_rejectors(pin, pool, space, features, detections, field):
    first, final = (space.fit(build(ADABOOST), pool.samples, default_rng(seed)) for seed in (0, 1))
    stages = {"edge_filter": pool.edge_filter, "stages": [first], "final": final}
    parts = {
        "classifier": {"kind": "rejectors", **stages, "threshold": 0.58, field: True},
        "suppression": {"kind": "threshold_nms"},
    }
    pin(1e-3, detections=detections(build({"kind": "detector", "features": features, **parts})))


def test_readings_of_suppression(pin, crowd):
    changes = {"mean_score": True, "height_weight": 1.7, "then": {"kind": "greedy_nms"}}
    suppression = build({"kind": "threshold_nms", "of_union": True, **changes})
    pin(kept=np.column_stack(suppression(*crowd)))


def test_out_of_bag_weights(pin, digest, pool, space):
    em = {"kind": "noisy_em", "learner": ADABOOST, "objective": {"kind": "window_lamr"}}
    em |= {"iterations": 20, "first_share": 0.2, "weighting": "out_of_bag"}
    sets = first_sets(pool)
    run = build(em).run(space, sets.training, sets.validation, default_rng(0))
    pin(scores=run.scores, weights=digest(run.weights))
