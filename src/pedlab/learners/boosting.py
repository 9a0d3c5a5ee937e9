"""The boosting loop that discrete AdaBoost, real AdaBoost and LogitBoost share.

After Friedman, Hastie and Tibshirani, "Additive logistic regression" (2000).
"""

from dataclasses import dataclass
from enum import IntEnum
from typing import Annotated

import numpy as np
from numpy import int32, uint8, uint64

from pedlab.learners.boosted_trees import BoostedTrees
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
from pedlab.parts import Count, NonNegative, Part, PositiveShare, Range

_MAX_LEAF = 5.0
_MAX_RESPONSE = 4.0  # LogitBoost's bound on its working response
_MAX_DEPTH = 7  # a node's number fits a byte
_TINY = 1e-150  # keeps products of odds finite and clear of slow subnormal numbers


class Variant(IntEnum):
    DISCRETE = 0
    REAL = 1
    LOGIT = 2


@dataclass(frozen=True)
class Boosting(Part):
    """The settings that every variant has."""

    trees: Count
    depth: Annotated[int, Range(at_least=1, at_most=_MAX_DEPTH)] = 2
    feature_share: PositiveShare = 1 / 16
    """Each node draws this share of the features afresh."""
    bins: Bins = 256
    thinning: NonNegative = 0.5
    """In the split search, rows lighter than this many mean weights are sampled by weight.

    Unlike trimming this has no bias. Leaves and weights always come from every row.
    """

    def _boost(
        self,
        X: np.ndarray,
        y: np.ndarray,
        rng: np.random.Generator,
        variant: Variant,
        shrinkage: float,
        least_squares: bool,
    ) -> BoostedTrees:
        columns = training_columns(X, y)
        features = np.zeros((self.trees, 2**self.depth - 1), np.int32)
        thresholds = np.zeros(features.shape, np.uint8)
        leaves = np.zeros((self.trees, 2**self.depth), np.float32)

        signs = np.where(y, 1, -1).astype(np.int8)
        priors = np.where(y, 0.5 / y.sum(), 0.5 / (~y).sum())
        search = (max(1, int(len(columns) * self.feature_share)), bin_shift(self.bins))
        rule = (int(variant), float(shrinkage), float(self.thinning), bool(least_squares))
        _add_trees(columns, signs, priors, *search, *rule, rng, features, thresholds, leaves)
        return BoostedTrees(features, thresholds, leaves)


@kernel
def _add_trees(
    columns: np.ndarray,
    signs: np.ndarray,
    priors: np.ndarray,
    features_per_node: int,
    shift: int,
    variant: int,
    shrinkage: float,
    thinning: float,
    least_squares: bool,
    rng: np.random.Generator,
    features: np.ndarray,
    thresholds: np.ndarray,
    leaves: np.ndarray,
) -> None:
    count, inner_nodes = len(signs), features.shape[1]
    logistic = variant == Variant.LOGIT.value
    odds = np.ones(count)  # against each row's own class, in units of `scale`
    scale = 1.0
    amounts = np.empty(count, np.int64)
    rows, packed = np.empty(count, np.uint32), np.empty(count, np.int64)
    spans = np.zeros((2 * inner_nodes + 1, 2), np.int64)
    reached = np.empty(count, np.uint8)
    order, histogram = np.arange(len(columns)), new_histogram(shift)
    light = max(1, int(min(thinning / count, 1 / 16) * TOTAL_WEIGHT))

    for tree in range(len(leaves)):
        _weigh(odds, scale if logistic else 0.0, signs, priors, amounts)
        spans[0, 1] = _thin(amounts, light, int(rng.random() * light), rows, packed)
        for node in range(inner_nodes):
            start, stop = spans[node, 0], spans[node, 1]
            feature, threshold, left = 0, NO_SPLIT, stop - start
            if stop - start > 1:
                candidates = draw_features(order, features_per_node, rng)
                feature, threshold, left = split_node(
                    columns,
                    rows[start:stop],
                    packed[start:stop],
                    candidates,
                    histogram,
                    shift,
                    least_squares,
                )
            features[tree, node], thresholds[tree, node] = feature, threshold
            spans[2 * node + 1, 0], spans[2 * node + 1, 1] = start, start + left
            spans[2 * node + 2, 0], spans[2 * node + 2, 1] = start + left, stop
        _route(columns, features[tree], thresholds[tree], reached)
        _set_leaves(amounts, reached, variant, shrinkage, leaves[tree])
        growth = _update_odds(odds, signs, reached, leaves[tree], 2.0 if logistic else 1.0)
        scale = max(scale * growth, _TINY)


@kernel
def _total(values: np.ndarray) -> float:
    """Four running sums hide the latency of an addition, in an order that every CPU shares."""
    a = b = c = d = 0.0
    whole = len(values) // 4
    for i in range(whole):
        a, b = a + values[4 * i], b + values[4 * i + 1]
        c, d = c + values[4 * i + 2], d + values[4 * i + 3]
    for i in range(4 * whole, len(values)):
        a += values[i]
    return a + b + c + d


@kernel
def _weigh(
    odds: np.ndarray, scale: float, signs: np.ndarray, priors: np.ndarray, amounts: np.ndarray
) -> None:
    """The logistic loss's gradient and curvature. At `scale` 0 both are AdaBoost's weight."""
    gradients = np.empty(len(odds))
    for i in range(len(odds)):
        gradients[i] = priors[i] * odds[i] / (1 + odds[i] * scale)
    unit = TOTAL_WEIGHT / _total(gradients)
    for i in range(len(odds)):
        gradient = gradients[i] * unit
        weight = gradient / min(1 + odds[i] * scale, _MAX_RESPONSE)
        amounts[i] = pack(signs[i] * int32(gradient + 0.5), int32(weight + 0.5))


@kernel
def _thin(amounts: np.ndarray, light: int, carry: int, rows: np.ndarray, packed: np.ndarray) -> int:
    """List the heavy rows, and a systematic sample of light ones that stands for all of those."""
    kept = 0
    for row in range(len(amounts)):
        carry += min(abs(unpack(amounts[row])[0]), light)
        keep = carry >= light
        carry -= light * keep
        rows[uint64(kept)] = row
        kept += keep
    for i in range(kept):
        gradient, weight = unpack(amounts[rows[i]])
        boost = max(light / abs(gradient), 1.0)
        packed[i] = pack(int32(gradient * boost), int32(weight * boost))
    return kept


@kernel
def _route(
    columns: np.ndarray, features: np.ndarray, thresholds: np.ndarray, reached: np.ndarray
) -> None:
    """Give each row its leaf, a node at a time, so that the loops vectorise."""
    for i in range(len(reached)):
        reached[i] = 0
    for node in range(len(features)):
        column, threshold = columns[features[node]], thresholds[node]
        here, left = uint8(node), uint8(2 * node + 1)
        for i in range(len(reached)):
            child = uint8(left + (column[i] > threshold))
            reached[i] = child if reached[i] == here else reached[i]
    for i in range(len(reached)):
        reached[i] -= len(features)


@kernel
def _set_leaves(
    amounts: np.ndarray, reached: np.ndarray, variant: int, shrinkage: float, leaves: np.ndarray
) -> None:
    smoothing = TOTAL_WEIGHT / len(amounts)
    edge = total = 0.0
    for leaf in range(len(leaves)):
        amount = 0
        for i in range(len(amounts)):
            amount += amounts[i] * (reached[i] == leaf)
        gradient, weight = unpack(amount)
        edge, total = edge + abs(gradient), total + weight
        if variant == Variant.DISCRETE.value:
            leaves[leaf] = 1 if gradient > 0 else -1
        elif variant == Variant.REAL.value:
            leaves[leaf] = np.arctanh(gradient / (weight + smoothing))
        else:
            leaves[leaf] = 0.5 * gradient / max(weight, 1)
    # arctanh(1 - 2 error) = log((1 - error) / error) / 2
    step = np.arctanh(edge / total) if variant == Variant.DISCRETE.value else 1.0
    for leaf in range(len(leaves)):
        leaves[leaf] = shrinkage * min(max(step * leaves[leaf], -_MAX_LEAF), _MAX_LEAF)


@kernel
def _update_odds(
    odds: np.ndarray, signs: np.ndarray, reached: np.ndarray, leaves: np.ndarray, rate: float
) -> float:
    """Multiply in a tree, and scale the odds to a mean of 1. Returns the mean that they had."""
    factors = np.empty(2 * len(leaves))
    for leaf in range(len(leaves)):
        factors[2 * leaf] = np.exp(rate * leaves[leaf])
        factors[2 * leaf + 1] = 1 / factors[2 * leaf]
    for i in range(len(odds)):
        odds[i] *= factors[uint64(2 * reached[i] + (signs[i] > 0))]
    inverse = len(odds) / _total(odds)
    for i in range(len(odds)):
        odds[i] = max(odds[i] * inverse, _TINY)
    return 1 / inverse
