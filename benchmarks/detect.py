"""Time the shipped detectors against their peers, on one core, in one run.

It uses the folder's 640x480 images, such as those of INRIAPerson/Test/pos.
"""

import argparse
from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from pathlib import Path

import numpy as np
from measure import SHIPPED, Detect, Row, milliseconds, photos, report
from peers import add_networks, networks, opencv_hog

import pedlab

OPENCV, BEST_FROM_100 = "OpenCV HOG", "best from 100 px"
_RATIOS = {OPENCV: "times_opencv", "YOLOX-nano": "times_yolox"}


def own_detectors() -> dict[str, Detect]:
    detectors = {name: pedlab.load_detector(name).detect for name in SHIPPED}
    return detectors | {BEST_FROM_100: partial(detectors["best"], min_height=100)}


def against_peers(
    frames: Sequence[np.ndarray], peers: Mapping[str, Detect], given: str = ""
) -> Iterator[Row]:
    times = milliseconds({OPENCV: opencv_hog(), **peers, **own_detectors()}, frames)
    for name, each in times.items():
        row = partial(Row, "Python", name, given or f"{len(frames)} photos of 640x480")
        yield row("ms_per_frame", each)
        yield row("frames_per_second", 1000 / each)
        yield from (row(ratio, times[p] / each) for p, ratio in _RATIOS.items() if p in times)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--out", type=Path, help="save the figures as CSV")
    add_networks(parser)
    arguments = parser.parse_args()
    report(against_peers(photos(arguments.folder), networks(arguments)), arguments.out)
