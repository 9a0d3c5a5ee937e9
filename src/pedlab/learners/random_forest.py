"""Breiman's random forest (2001), and the choice of its settings by out-of-bag error."""

from dataclasses import dataclass
from itertools import product
from math import isqrt
from typing import Annotated

import numpy as np

from pedlab.learners.forest import FULL_VOTE, Forest, add_votes
from pedlab.learners.matrices import training_columns
from pedlab.learners.splits import (
    NO_SPLIT,
    TOTAL_WEIGHT,
    Bins,
    bin_shift,
    draw_features,
    new_histogram,
    pack,
    split_node,
    unpack,
)
from pedlab.native.jit import kernel
from pedlab.parts import Count, NonEmpty, Part

_Choices = Annotated[tuple[Count, ...], NonEmpty()]


@dataclass(frozen=True)
class RandomForest(Part):
    """Gini trees on bootstrap samples."""

    trees: Count
    max_depth: Count = 16
    features_per_node: Count | None = None
    """By default the square root of their number."""
    features_per_tree: Count | None = None
    """A tree's nodes draw from this many features, by default all. A few stay in the cache."""
    min_split: Count = 2
    """A node with fewer distinct rows is a leaf."""
    bins: Bins = 64
    out_of_bag: bool = True
    """Measure the out-of-bag error, which takes a tenth of the time. Otherwise it is NaN."""

    def fit(self, X: np.ndarray, y: np.ndarray, rng: np.random.Generator) -> Forest:
        columns = training_columns(X, y)
        count = len(y)
        per_tree = min(self.features_per_tree or len(columns), len(columns))
        per_node = min(self.features_per_node or isqrt(len(columns)), per_tree)
        limits = (per_node, self.max_depth, self.min_split, bin_shift(self.bins))
        amounts = np.where(y, pack(1, 1), pack(-1, 1)) * (TOTAL_WEIGHT // count)
        trees, lead, voters = [], np.zeros(count, np.int64), np.zeros(count, bool)
        for _ in range(self.trees):
            draws = np.bincount(rng.integers(count, size=count), minlength=count)
            in_bag = np.flatnonzero(draws > 0)
            packed = (amounts * draws)[in_bag]
            subspace = rng.choice(len(columns), per_tree, replace=False)
            trees.append(_grow(columns, in_bag.astype(np.uint32), packed, subspace, *limits, rng))
            if self.out_of_bag:
                left_out = np.flatnonzero(draws == 0)
                lead[left_out] += 2 * _votes_of(columns, left_out, *trees[-1]) - FULL_VOTE
                voters[left_out] = True

        features, thresholds, left, votes = map(np.concatenate, zip(*trees, strict=True))
        sizes = np.array([len(tree[0]) for tree in trees], np.int32)
        roots = np.cumsum(sizes, dtype=np.int32) - sizes
        error = float(np.mean(((lead > 0) != y)[voters])) if voters.any() else np.nan
        return Forest(roots, features, thresholds, left + np.repeat(roots, sizes), votes, error)


@dataclass(frozen=True)
class ForestGrid(Part):
    """Every combination of these settings. As a learner, it gives the best one's forest."""

    trees: _Choices
    max_depth: _Choices
    features_per_node: _Choices
    features_per_tree: Count | None = None
    min_split: Count = RandomForest.min_split
    bins: Bins = RandomForest.bins

    def candidates(self) -> list[RandomForest]:
        grid = product(self.trees, self.max_depth, self.features_per_node)
        fixed = (self.features_per_tree, self.min_split, self.bins)
        return [RandomForest(*values, *fixed) for values in grid]

    def choose(
        self, X: np.ndarray, y: np.ndarray, rng: np.random.Generator
    ) -> tuple[RandomForest, Forest]:
        """The settings with the least out-of-bag error, the first on a tie, and their forest."""
        X = training_columns(X, y).T
        fits = ((settings, settings.fit(X, y, rng)) for settings in self.candidates())
        return min(fits, key=lambda fit: fit[1].out_of_bag_error)

    def fit(self, X: np.ndarray, y: np.ndarray, rng: np.random.Generator) -> Forest:
        return self.choose(X, y, rng)[1]


def _votes_of(columns: np.ndarray, rows: np.ndarray, *tree: np.ndarray) -> np.ndarray:
    offsets = np.arange(0, columns.size, columns.shape[1], dtype=np.uint64)
    votes = np.zeros(len(rows), np.int32)
    add_votes(columns.ravel(), rows.astype(np.uint64), offsets, *tree, np.zeros(1, np.int32), votes)
    return votes


@kernel
def _grow(
    columns: np.ndarray,
    rows: np.ndarray,
    packed: np.ndarray,
    subspace: np.ndarray,
    features_per_node: int,
    max_depth: int,
    min_split: int,
    shift: int,
    rng: np.random.Generator,
) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    """One tree's features, thresholds, left children and votes, as `Forest` lays them out."""
    most = 2 * len(rows)
    features, left = np.empty(most, np.int32), np.empty(most, np.int32)
    thresholds, votes = np.empty(most, np.uint8), np.empty(most, np.uint8)
    histogram = new_histogram(shift)
    pending = [(0, len(rows), 0, -1)]
    node = 0
    while pending:
        start, stop, depth, left_of = pending.pop()
        if left_of >= 0:
            left[left_of] = node
        gradient, weight = unpack(packed[start:stop].sum())
        feature, threshold = 0, NO_SPLIT
        if abs(gradient) < weight and depth < max_depth and stop - start >= min_split:
            candidates = draw_features(subspace, features_per_node, rng)
            feature, threshold, on_left = split_node(
                columns, rows[start:stop], packed[start:stop], candidates, histogram, shift, True
            )
            if threshold != NO_SPLIT:
                pending.append((start, start + on_left, depth + 1, node))
                pending.append((start + on_left, stop, depth + 1, -1))
        features[node], thresholds[node], left[node] = feature, threshold, node
        votes[node] = round(FULL_VOTE * (gradient + weight) / (2 * weight))
        node += 1
    return features[:node], thresholds[:node], left[:node], votes[:node]
