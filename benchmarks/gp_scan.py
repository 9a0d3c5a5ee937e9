"""Time an SE-GP's scan of a 640x480 frame on one core, and compare it with direct evaluation.

python benchmarks/gp_scan.py results/inria/introspective/se_gp/seed0/detector.h5 IMAGE --out gp.csv
"""

import argparse
import time
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import cv2
import numpy as np
from measure import ROUNDS, Row, report
from threadpoolctl import threadpool_limits

from pedlab.datasets.images import read_image
from pedlab.detection.detector import Detector
from pedlab.detection.exact_scan import ExactScan
from pedlab.detection.scored_windows import ScoredWindows
from pedlab.features.pyramid import Pyramid
from pedlab.learners.gaussian_process import GpPosterior
from pedlab.learners.latent import batches, expected_sigmoid
from pedlab.native.devices import CPU, chosen_device
from pedlab.storage import load

OTHERS_CHECKED = 2000


def direct(gp: GpPosterior, X: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Means and variances in float64, with no FFT."""
    x, z = (
        (each.astype(float) - gp.standardiser.mean) * gp.standardiser.scale
        for each in (X, gp.windows)
    )
    squares = (x**2).sum(axis=1)
    k = gp.covariance(x @ z.T, squares, (z**2).sum(axis=1))
    return k @ gp.weights, gp.covariance.own(squares) - ((k @ gp.whitening.T) ** 2).sum(axis=1)


def scan_and_check(model: Path, image: Path) -> Iterator[Row]:
    detector, frame = load(model, Detector), cv2.resize(read_image(image), (640, 480))
    scan = detector.classifier
    if not (isinstance(scan, ExactScan) and isinstance(gp := scan.model, GpPosterior)):
        raise SystemExit(f"{model} is not a Gaussian process")
    row = partial(Row, "Python", f"SE-GP on {len(gp.windows):,} windows", "1 photo of 640x480")
    # A GPU is timed by the clock, and beside one core of its own machine.
    on_gpu = chosen_device() is not CPU
    clock = time.perf_counter if on_gpu else time.process_time
    for name, device in {"cpu": CPU, **({"gpu": chosen_device()} if on_gpu else {})}.items():
        seconds = []
        for _ in range(1 + ROUNDS):
            start = clock()
            windows = ScoredWindows.of(Pyramid(frame, detector.features), scan, device)
            positive = np.flatnonzero(windows.scores > 0)
            p = gp.predict_proba(windows[positive].descriptors())[:, 1]
            seconds.append(clock() - start)
        yield row(f"first_{name}_seconds", seconds[0])  # with the preparation
        yield row(f"{name}_seconds", min(seconds[1:]))
    yield row("windows", len(windows.scores))
    yield row("positive_windows", len(positive))

    others = np.random.default_rng(0).choice(len(windows.scores), OTHERS_CHECKED, replace=False)
    checked = windows[np.append(positive, others)]
    mean, variance = np.hstack([direct(gp, part) for part in batches(checked.descriptors())])
    exact = expected_sigmoid(mean, variance)
    errors = {
        "mean_error_ppm": checked.scores - mean,
        "p_error_ppm": np.append(
            expected_sigmoid(checked.scores, variance) - exact,
            p - exact[: len(p)],  # as reported for positive windows
        ),
    }
    for quantity, error in errors.items():
        yield row(quantity, 1e6 * np.abs(error).max())


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model", type=Path)
    parser.add_argument("image", type=Path)
    parser.add_argument("--out", type=Path, help="save the figures as CSV")
    arguments = parser.parse_args()
    cv2.setNumThreads(1)
    with threadpool_limits(1):
        report(scan_and_check(arguments.model, arguments.image), arguments.out)
