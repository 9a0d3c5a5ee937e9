"""Time the shipped detectors against OpenCV's HOG people detector, on one core, in one run.

    ./run python benchmarks/detect.py FOLDER

It uses the folder's 640x480 images, such as those of INRIAPerson/Test/pos.
"""

import sys
import time
from pathlib import Path

import cv2
import numpy as np

import pedlab
from pedlab.datasets.images import read_image
from pedlab.detection.shipped import MODELS

ROUNDS = 5


def main(folder: Path) -> None:
    images = (read_image(path) for path in sorted(folder.iterdir()))
    frames = [image for image in images if image.shape == (480, 640, 3)]
    if not frames:
        sys.exit(f"{folder} has no 640x480 image")
    cv2.setNumThreads(1)
    hog = cv2.HOGDescriptor()
    hog.setSVMDetector(hog.getDefaultPeopleDetector())
    detectors = {
        "OpenCV HOG": lambda frame: hog.detectMultiScale(
            frame, winStride=(8, 8), scale=2 ** (1 / 8)
        )
    } | {path.stem: pedlab.load_detector(path).detect for path in sorted(MODELS.glob("*.h5"))}

    seconds: dict[str, list[float]] = {name: [] for name in detectors}
    for _ in range(1 + ROUNDS):  # in turns, so that a slow spell of the machine hits all alike
        for name, detect in detectors.items():
            start = time.perf_counter()
            for frame in frames:
                detect(frame)
            seconds[name].append((time.perf_counter() - start) / len(frames))

    medians = {name: float(np.median(times[1:])) for name, times in seconds.items()}
    print(f"{len(frames)} frames, median of {ROUNDS} rounds, OpenCV {cv2.__version__}")
    for name, each in medians.items():
        ratio = medians["OpenCV HOG"] / each
        print(f"{name:12}{1000 * each:7.2f} ms{1 / each:7.1f} frames/s{ratio:6.1f}x")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
