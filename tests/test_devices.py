"""The array API path on NumPy, on a library that allows only the standard, and on a GPU if any."""

import os
import subprocess
import sys
from dataclasses import replace

import array_api_strict
import numpy as np
import pytest
from numpy.lib.stride_tricks import sliding_window_view
from scipy.spatial.distance import cdist

from pedlab.core.errors import PedlabError
from pedlab.core.parallel import thread_map
from pedlab.detection.detector import Detector
from pedlab.detection.exact_scan import ExactScan
from pedlab.detection.nms import GreedyNms
from pedlab.features.acf import Acf
from pedlab.learners.covariances import Linear, SquaredExponential
from pedlab.learners.gaussian_process import GaussianProcess
from pedlab.learners.latent import RbfExpansion, Standardiser
from pedlab.learners.rvm import RvmPosterior
from pedlab.native import devices
from pedlab.papers.introspective.inference import Inference
from pedlab.training.budgeted_mining import BudgetedMining
from pedlab.training.fairtrain.distances import Rows, nearest
from pedlab.training.fairtrain.tomek import tomek_negatives

ACF, NMS = Acf(), GreedyNms(0.65, 0.5)
SCORE_TOLERANCE, PROBABILITY_TOLERANCE = 1e-3, 1e-4  # as docs/architecture.md states


def need_gpu():
    if not pytest.importorskip("cupy").is_available():
        pytest.skip("needs an NVIDIA GPU")


@pytest.fixture(params=["numpy", "strict", "cuda"])
def device(request, monkeypatch):
    """The stand-ins have small blocks, so that small inputs span several."""
    if request.param == "cuda":
        need_gpu()
    else:
        xp = np if request.param == "numpy" else array_api_strict
        stand_in = devices.Device(xp, np.from_dlpack, 128)
        monkeypatch.setitem(devices.DEVICES, request.param, lambda: stand_in)
    monkeypatch.setenv("PEDLAB_DEVICE", request.param)
    return devices.chosen_device()


def on_the_cpu(function, *arguments):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PEDLAB_DEVICE", "cpu")
        return function(*arguments)


def test_distances_are_exact_at_the_extremes(device):
    X = np.random.default_rng(0).choice(np.array([0, 1, 254, 255], np.uint8), size=(200, 2640))
    X[0], X[1], X[2] = 0, 255, 1
    distances = Rows(X[:64], device).squared_distances(Rows(X, device))
    assert np.array_equal(device.to_numpy(distances), cdist(X[:64], X, "sqeuclidean"))


@pytest.mark.parametrize("width", [3, 9, 1100])
def test_the_first_of_equally_near_rows_wins_across_blocks(device, width):
    rng = np.random.default_rng(width)
    kinds = rng.choice(np.array([0, 255], np.uint8), (device.block // 2, width))
    X = kinds[rng.integers(len(kinds), size=2 * device.block + 50)]
    queries, references = rng.permutation(len(X))[:150], rng.permutation(len(X))
    distances = cdist(X[queries], X[references], "sqeuclidean")
    distances[queries[:, None] == references] = np.inf
    within = distances.min(axis=1) + rng.integers(0, 2, len(queries))
    first = references[distances.argmin(axis=1)]
    assert np.array_equal(nearest(X, queries, references), [first, distances.min(axis=1)])
    bounded, _ = nearest(X, queries, references, within)
    assert np.array_equal(bounded, np.where(within > distances.min(axis=1), first, -1))


@pytest.mark.parametrize(("greys", "width"), [(4, 7), (256, 600)])
def test_tomek_links_are_the_cpus(device, greys, width):
    rng = np.random.default_rng(0)
    X, y = rng.integers(0, greys, (1200, width), np.uint8), rng.random(1200) < 0.4
    links = on_the_cpu(tomek_negatives, X, y)
    assert len(links) > 10
    assert np.array_equal(tomek_negatives(X, y), links)


@pytest.mark.parametrize(("count", "length"), [(0, 1), (1, 0.05), (17, 1), (40, 3)])
def test_the_scan_gives_every_window_its_direct_score(device, count, length):
    rng = np.random.default_rng(count)
    shape = (10, *rng.integers(2, 6, 2).tolist())
    levels = [rng.integers(0, 256, (10, *size), np.uint8) for size in (shape[1:], (270, 70))]
    centres = rng.integers(0, 256, (40, np.prod(shape)), np.uint8)
    centres[0] = levels[0].ravel()  # so that even a narrow term is met
    scaling, weights = Standardiser.fit(centres, np.arange(40) == 0), rng.normal(0, 10, count)
    rbf = RbfExpansion(scaling, centres[:count], weights, length, -2)
    scan = ExactScan(RvmPosterior(rbf, np.eye(1 + count), 40, 0), shape, 0)
    for maps, scores in zip(levels, scan.scores(levels, device), strict=True):
        points = sliding_window_view(maps, shape).reshape(scores.size, -1) * scaling.scale
        distances = cdist(points, centres[:count] * scaling.scale, "sqeuclidean")
        expected = np.exp(-distances / 2 / length**2) @ weights - 2
        np.testing.assert_allclose(scores.ravel(), expected, atol=SCORE_TOLERANCE)


def test_large_weights_that_cancel_keep_the_tolerance(device):
    """A GP with a long length scale has them, and lists all its people first."""
    rng = np.random.default_rng(0)
    maps, centres = (rng.integers(0, 256, size, np.uint8) for size in ((10, 40, 40), (1024, 40)))
    scaling = Standardiser.fit(centres, np.arange(1024) == 0)
    rbf = RbfExpansion(scaling, centres, np.repeat([100.0, -100.0], 512), 6)
    scan = ExactScan(RvmPosterior(rbf, np.eye(1025), 1024, 0), (10, 2, 2), 0)
    np.testing.assert_allclose(
        scan.scores([maps], replace(device, block=8192)), scan.scores([maps]), atol=SCORE_TOLERANCE
    )


@pytest.mark.parametrize("covariance", [SquaredExponential(), Linear()])
def test_probabilities_are_the_cpus(device, covariance):
    X = np.random.default_rng(0).integers(0, 256, (1300, 20), np.uint8)
    gp = GaussianProcess(covariance, steps=0).fit(X[:150], X[:150, 0] > X[:150, 1])
    expected = on_the_cpu(replace(gp).predict_proba, X)
    assert np.ptp(expected[:, 1]) > 0.8
    np.testing.assert_allclose(gp.predict_proba(X), expected, atol=PROBABILITY_TOLERANCE)
    assert gp.predict_proba(X[:0]).shape == (0, 2)


@pytest.fixture(scope="module")
def scan(dataset, first_windows):
    """Trained while an unknown device is chosen, which shows that training never uses one."""
    windows, rng = first_windows
    mining = BudgetedMining(
        GaussianProcess(SquaredExponential(), steps=0), 32, 0.25, 1, 4, 1, 5, -1
    )
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PEDLAB_DEVICE", "abacus")
        return mining.train(windows, dataset.train, ACF, NMS, rng)[0]


def inference(scan, scene):
    gp = replace(scan.model)  # a model keeps to the device on which it first ran
    detector = Detector(ACF, replace(scan, model=gp), NMS)
    return Inference(detector, {}, gp, 0.01)(scene, np.random.default_rng(0))["detections"]


def test_inference_finds_what_the_cpu_does(device, scan, dataset):
    found, expected = inference(scan, dataset.test[0]), on_the_cpu(inference, scan, dataset.test[0])
    assert len(expected) > 0
    assert not found["score"].equals(expected["score"]), "the device was not used"
    np.testing.assert_allclose(found[list("xywh")], expected[list("xywh")], atol=0.01)
    np.testing.assert_allclose(found["score"], expected["score"], atol=SCORE_TOLERANCE)
    np.testing.assert_allclose(
        found["probability"], expected["probability"], atol=PROBABILITY_TOLERANCE
    )


def test_threads_that_share_a_detector_find_what_the_cpu_does(device, scan, dataset):
    detector, image = Detector(ACF, replace(scan), NMS), dataset.test[0].read()
    first, second = (found["score"] for found in thread_map(detector.detect, [image] * 2, 2))
    expected = on_the_cpu(detector.detect, image)["score"]
    assert np.array_equal(first, second)
    assert not np.array_equal(first, expected), "the device was not used"
    np.testing.assert_allclose(first, expected, atol=SCORE_TOLERANCE)


def test_an_unknown_device_is_refused(monkeypatch, scan):
    monkeypatch.setenv("PEDLAB_DEVICE", "gpu")
    X = scan.model.windows
    for work in (
        lambda: tomek_negatives(X, np.arange(32) < 8),
        lambda: scan.model.predict_proba(X),
    ):
        with pytest.raises(PedlabError, match="must be cpu or cuda, not 'gpu'"):
            work()


def error_on_asking_for_cuda(**variables):
    command = [
        sys.executable,
        "-c",
        "from pedlab.native.devices import chosen_device; chosen_device()",
    ]
    environment = os.environ | {"PEDLAB_DEVICE": "cuda"} | variables
    return subprocess.run(command, env=environment, capture_output=True, text=True).stderr


def test_a_missing_gpu_is_an_error():
    error = error_on_asking_for_cuda(CUDA_VISIBLE_DEVICES="")
    assert "PedlabError: PEDLAB_DEVICE=cuda needs an NVIDIA GPU" in error


def test_rounded_products_are_an_error():
    need_gpu()
    if int(sys.modules["cupy"].cuda.Device().compute_capability) < 80:
        pytest.skip("this GPU has no TF32")
    assert "PedlabError: the GPU rounds products" in error_on_asking_for_cuda(CUPY_TF32="1")
