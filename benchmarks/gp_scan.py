"""Time an SE-GP's scan of a 640x480 frame on one core, and compare it with direct evaluation.

python benchmarks/gp_scan.py results/inria/introspective/seed0/models/se_gp.h5 IMAGE
"""

import argparse
import time
from pathlib import Path

import cv2
import numpy as np
from threadpoolctl import threadpool_limits

from pedlab.datasets.images import read_image
from pedlab.detection.detector import Detector
from pedlab.detection.exact_scan import ExactScan
from pedlab.detection.scored_windows import ScoredWindows
from pedlab.features.pyramid import Pyramid
from pedlab.learners.gaussian_process import GpPosterior
from pedlab.learners.latent import batches, expected_sigmoid
from pedlab.storage import load

REPEATS = 3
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


def main(model: Path, image: Path) -> None:
    detector, frame = load(model, Detector), cv2.resize(read_image(image), (640, 480))
    scan = detector.classifier
    if not (isinstance(scan, ExactScan) and isinstance(gp := scan.model, GpPosterior)):
        raise SystemExit(f"{model} is not a Gaussian process")
    for run in range(1 + REPEATS):
        cpu, wall = time.process_time(), time.perf_counter()
        windows = ScoredWindows.of(Pyramid(frame, detector.features), scan)
        positive = np.flatnonzero(windows.scores > 0)
        p = gp.predict_proba(windows[positive].descriptors())[:, 1]
        cpu, wall = time.process_time() - cpu, time.perf_counter() - wall
        print(f"{cpu:.2f} CPU s, {wall:.2f} s" + ", with preparation" * (run == 0))
    print(f"{len(windows.scores)} windows, {len(positive)} positive; {len(gp.windows)} in training")

    others = np.random.default_rng(0).choice(len(windows.scores), OTHERS_CHECKED, replace=False)
    checked = windows[np.append(positive, others)]
    mean, variance = np.hstack([direct(gp, part) for part in batches(checked.descriptors())])
    exact = expected_sigmoid(mean, variance)
    errors = {
        "mean": checked.scores - mean,
        "p, from the scanned mean": expected_sigmoid(checked.scores, variance) - exact,
        "p, as reported for positive windows": p - exact[: len(p)],
    }
    for name, error in errors.items():
        print(f"largest error in {name}: {np.abs(error).max(initial=0):.1e}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model", type=Path)
    parser.add_argument("image", type=Path)
    cv2.setNumThreads(1)
    with threadpool_limits(1):
        main(**vars(parser.parse_args()))
