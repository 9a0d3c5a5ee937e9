"""A detector's speed."""

import time
from collections.abc import Sequence

import cv2
import numpy as np

from pedlab.core.scenes import Scene
from pedlab.detection.detector import Detector
from pedlab.evaluation.bootstrap import Estimate, sample_weights

_FRAMES = 40


def frames_per_second(detector: Detector, scenes: Sequence[Scene]) -> Estimate:
    """On scenes resized to 640x480. It counts CPU time, so other jobs matter little."""
    chosen = scenes[:: max(1, len(scenes) // _FRAMES)]
    frames = [
        cv2.resize(scene.read(), (640, 480), interpolation=cv2.INTER_AREA) for scene in chosen
    ]
    cv2.setNumThreads(1)
    detector.detect(frames[0])  # loads the kernels
    seconds = []
    for frame in frames:
        start = time.thread_time()
        detector.detect(frame)
        seconds.append(time.thread_time() - start)
    return Estimate.of(len(frames) / (sample_weights(len(frames), 0) @ np.array(seconds)))
