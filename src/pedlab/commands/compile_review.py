"""A program that compiles a model's review into the kernels' cache, and does nothing else."""

import sys

import numpy as np

from pedlab.detection.shipped import open_detector
from pedlab.features.pyramid import Pyramid

if __name__ == "__main__":
    detector = open_detector(sys.argv[1])
    blank = Pyramid(np.zeros((128, 64, 3), np.uint8), detector.features)
    detector.decide(blank, np.array([[12.0, 14, 40, 100]]), np.zeros(1))
