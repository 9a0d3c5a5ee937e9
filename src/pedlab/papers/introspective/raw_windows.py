"""Reliability before suppression, kept as sums in bins so that memory stays flat."""

import numpy as np
import pandas as pd

from pedlab.core.boxes import ASPECT
from pedlab.evaluation.probabilities import BINS, tenth


def on_people(boxes: np.ndarray, people: np.ndarray, overlap: float = 0.5) -> np.ndarray:
    """Which windows would match somebody. Unlike detections, many may share one person."""
    hit = np.zeros(len(boxes), bool)
    corners, ends, areas = boxes[:, :2], boxes[:, :2] + boxes[:, 2:], boxes[:, 2] * boxes[:, 3]
    for person in people:
        size = person[3] * np.array([ASPECT, 1])
        corner = person[:2] + (person[2:] - size) / 2
        width, height = (np.minimum(ends, corner + size) - np.maximum(corners, corner)).clip(0).T
        hit |= width * height >= overlap * (areas + size.prod() - width * height)
    return hit


def bin_windows(probability: np.ndarray, hit: np.ndarray, weight: np.ndarray) -> pd.DataFrame:
    """Sums for each tenth of 0..1. Each window evaluated stands for `weight` windows."""
    bins = tenth(probability)
    terms = {
        "evaluated": None,
        "windows": weight,
        "probability": weight * probability,
        "hits": weight * hit,
    }
    sums = {name: np.bincount(bins, values, BINS) for name, values in terms.items()}
    return pd.DataFrame({"bin": np.arange(BINS), **sums})
