from dataclasses import replace

import numpy as np
import pytest
from numpy.lib.stride_tricks import sliding_window_view
from scipy.spatial.distance import cdist

from pedlab.core.errors import PedlabError
from pedlab.detection.detector import Detector
from pedlab.detection.exact_scan import ExactScan
from pedlab.detection.nms import GreedyNms
from pedlab.detection.scored_windows import ScoredWindows
from pedlab.features.acf import Acf
from pedlab.features.hog import Hog
from pedlab.features.pyramid import Pyramid
from pedlab.learners.covariances import SquaredExponential
from pedlab.learners.gaussian_process import GaussianProcess
from pedlab.learners.latent import Hyperplane, RbfExpansion, Standardiser
from pedlab.learners.rvm import RvmPosterior
from pedlab.learners.svm import LinearSvm, Margin
from pedlab.papers.introspective.corrections import SIGMOID
from pedlab.papers.introspective.inference import Inference
from pedlab.storage import load, save
from pedlab.training.budgeted_mining import BudgetedMining

ACF, NMS = Acf(), GreedyNms(0.65, 0.5)


@pytest.mark.parametrize("seed", range(6))
def test_tiles_give_every_window_its_direct_score(seed):
    rng = np.random.default_rng(seed)
    shape = (10, *rng.integers(2, 7, 2).tolist())
    sizes = [shape[1:], (128, 64), *rng.integers(7, 150, (2, 2))]
    levels = [rng.integers(0, 256, (10, *size), np.uint8) for size in sizes]
    centres = rng.integers(0, 256, (2 + 7 * seed, np.prod(shape)), np.uint8)
    scaling = Standardiser.fit(centres, np.arange(len(centres)) == 0)
    weights, length = rng.normal(0, 10, len(centres)), [0.05, 1, 3][seed % 3]
    plane = Hyperplane(rng.normal(0, 0.01, centres.shape[1]), 0.3)
    rbf = RbfExpansion(scaling, centres, weights, length, -2)
    models = RvmPosterior(rbf, np.eye(1 + len(weights)), 0, 0), Margin(plane, 0, 0)
    scans = [ExactScan(model, shape, 0).scores(levels) for model in models]
    for maps, of_rbf, of_plane in zip(levels, *scans, strict=True):
        X = sliding_window_view(maps, shape)[0].reshape(*of_plane.shape, -1).astype(float)
        points = X.reshape(of_plane.size, -1) * scaling.scale
        heights = np.exp(-cdist(points, centres * scaling.scale, "sqeuclidean") / 2 / length**2)
        np.testing.assert_allclose(of_rbf.ravel(), heights @ weights - 2, atol=1e-3)
        np.testing.assert_allclose(of_plane, X @ plane.weights + 0.3, atol=1e-4)


@pytest.fixture(scope="module")
def train(dataset, first_windows):
    windows, _ = first_windows
    gp = GaussianProcess(SquaredExponential(), steps=0)
    mining = BudgetedMining(gp, 32, 0.25, 2, 4, 1, 5, -1, LinearSvm())
    return lambda threads: mining.train(
        windows, dataset.train, ACF, NMS, np.random.default_rng(0), threads
    )


@pytest.fixture(scope="module")
def detector(train):
    return Detector(ACF, train(1)[0], NMS)


def test_mining_fills_the_training_set_alike_on_any_threads(train, detector):
    scan, windows = train(2)
    assert len(windows.positives) + len(windows.negatives) == scan.model.facts["windows"] == 32
    assert (scan.model.weights == detector.classifier.model.weights).all()


def test_mining_needs_room_for_its_rounds():
    with pytest.raises(PedlabError, match="no room"):
        BudgetedMining(LinearSvm(), 100, 0.5, 2, 30, 1, 1, 0)


def test_scanned_windows_score_as_their_descriptors_do(detector, dataset):
    pyramid = Pyramid(dataset.test[0].read(), ACF)
    windows = ScoredWindows.of(pyramid, detector.classifier)
    assert len(windows.scores) == sum(np.prod(level.grid) for level in pyramid.levels())
    _, leaders = windows.suppressed(NMS)
    for some in (windows[::50], leaders):
        direct = detector.classifier.model.latent(some.descriptors())
        np.testing.assert_allclose(some.scores, direct, atol=1e-3)


def test_a_stored_scan_detects_what_inference_finds(detector, dataset, tmp_path):
    save(detector, tmp_path / "gp.h5")
    scene = dataset.test[0]
    found = load(tmp_path / "gp.h5", Detector).detect(scene.read())
    table = Inference(detector, {"sigmoid": SIGMOID})(scene, np.random.default_rng(0))["detections"]
    assert len(found) > 0
    for column in ("x", "y", "h", "score"):
        np.testing.assert_allclose(table[column], found[column], atol=0.01)


def test_a_reweighted_sample_stands_for_every_window(detector, dataset):
    inference = Inference(detector, {}, detector.classifier.model)
    whole, sampled = (
        replace(inference, sampled_share=share)(dataset.test[0], np.random.default_rng(0))
        for share in (1, 0.25)
    )
    exact, estimated = whole["windows"], sampled["windows"]
    assert exact["windows"].sum() == whole["seconds"]["windows"].item()
    assert estimated["evaluated"].sum() < exact["evaluated"].sum() / 2
    assert (estimated["windows"][5:] == exact["windows"][5:]).all()
    for column in ("windows", "probability"):
        assert estimated[column].sum() == pytest.approx(exact[column].sum(), rel=0.1)


def test_a_second_model_rescores_the_same_boxes(detector, dataset):
    doubter = Margin(Hyperplane(np.zeros(5120), -3), 0, 0)
    first, second = (
        Inference(detector, {}, model, 0.01)(dataset.test[0], np.random.default_rng(0))[
            "detections"
        ]
        for model in (detector.classifier.model, doubter)
    )
    assert second[list("xywh")].equals(first[list("xywh")])
    assert (second["score"] == -3).all()
    assert (second["probability"] < 0.01).all()


def test_an_image_too_small_for_a_window_has_no_detections(detector, dataset):
    scene = replace(dataset.test[0], read=lambda: np.zeros((20, 20, 3), np.uint8))
    tables = Inference(detector, {}, detector.classifier.model)(scene, np.random.default_rng(0))
    assert tables["detections"].empty
    assert tables["windows"]["windows"].sum() == 0


def test_other_features_are_refused(detector):
    with pytest.raises(PedlabError, match="ACF"):
        ExactScan.of(detector.classifier.model, Hog(), 0)


@pytest.mark.parametrize(
    "damage",
    [{"floor": np.nan}, {"floor": np.inf}, {"shape": (10, -32, -16)}, {"shape": (10, 32, 8)}],
)
def test_an_impossible_scan_is_refused(detector, damage):
    with pytest.raises(PedlabError):
        replace(detector.classifier, **damage)
