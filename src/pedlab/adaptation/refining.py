"""Learning how a camera's boxes are drawn, and what its people and its background look like."""

from dataclasses import dataclass, replace

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

from pedlab.adaptation.examples import ON_SOMEBODY, Examples
from pedlab.adaptation.settings import Adapting
from pedlab.core.boxes import areas
from pedlab.detection.box_regression import BoxRegression, moved, moves_between
from pedlab.detection.refinement import Refinement
from pedlab.training.sampling import Windows

# These are IoUs with a person's label.
_MATCH, _SOFTNESS = 0.5, 0.1
_PERSON, _MISTAKE = 0.65, 0.45  # once boxes have moved

_FEWEST = 10  # examples of a kind, to learn from
_MOST_REGRESSED = 3000
_MIRRORED_MOVE = -1, 1, 1, 1
_NEAR = -0.1, 0.1  # to the median move


@dataclass(frozen=True, eq=False)
class Refining:
    """Each step adds to a refinement. With too few examples, it gives it back as it was."""

    settings: Adapting
    examples: Examples
    rows: np.ndarray
    """A mask of the examples that it may learn from."""
    rng: np.random.Generator

    def box_style(self, so_far: Refinement) -> Refinement:
        """One shift, growth and shape for all boxes. It would suit any detector."""
        return self._styled(so_far, np.zeros((4, 1), np.float32))

    def box_fit(self, so_far: Refinement) -> Refinement:
        """A move for each box, from what it shows."""
        examples, channels = self.examples, so_far.channels
        iou, people = examples.nearest_people(examples.placed(self.box_style(so_far)))
        matched = np.flatnonzero(self.rows & examples.whole & (iou >= _MATCH))
        rows = self.rng.permutation(matched)[:_MOST_REGRESSED]
        if len(rows) < _FEWEST:
            return so_far
        X, moves = examples.X[rows], moves_between(examples.boxes[rows], people[rows], widths=True)
        moves -= moves.mean(axis=0)  # a mirror need not keep the labels' style
        regression = BoxRegression.fit(
            np.vstack([X[:, : channels.outline], X[:, channels.mirror[: channels.outline]]]),
            np.vstack([moves, moves * _MIRRORED_MOVE]),
            self.settings.ridge,
        )
        return self._styled(so_far, np.float32(self.settings.reach) * regression.weights)

    def looks(self, so_far: Refinement) -> Refinement:
        """Trees that tell the camera's people from its false positives."""
        examples, detected = self.examples, self.rows & self.examples.detected
        boxes = examples.placed(so_far)
        iou, _ = examples.nearest_people(boxes)
        people = self.rows & (iou >= _PERSON)
        mistakes = self.rows & (iou < _MISTAKE) & examples.judged(boxes)
        if min((people & detected).sum(), mistakes.sum()) < _FEWEST:
            return so_far
        positives = examples.X[people]
        positives = np.vstack([positives, positives[:, so_far.channels.mirror]])
        trees = self.settings.learner.fit(
            *Windows(positives, examples.X[mistakes]).labelled(), self.rng
        )
        scores = trees.decision_function(examples.X[detected])
        gain = self.settings.weight * examples.scores[detected].std() / max(scores.std(), 1e-6)
        # People keep their mean score, so that a threshold means much the same without the trees.
        leaves = gain * (trees.leaves - scores[people[detected]].mean() / trees.tree_count)
        return replace(so_far, trees=replace(trees, leaves=leaves.astype(np.float32)))

    def _styled(self, so_far: Refinement, weights: np.ndarray) -> Refinement:
        """With these weights, and the bias that puts most detections safely on their people."""
        examples = self.examples
        iou, people = examples.nearest_people(examples.boxes)
        rows = self.rows & examples.detected & examples.whole & (iou >= ON_SOMEBODY)
        if rows.sum() < _FEWEST:
            return so_far
        boxes, people = examples.boxes[rows], people[rows]
        moves = examples.X[rows, : weights.shape[1]] @ weights.T

        def misses(bias: np.ndarray) -> float:
            return expit((_MATCH - _ious(moved(boxes, moves + bias), people)) / _SOFTNESS).sum()

        usual = np.median(moves_between(boxes, people, widths=True) - moves, axis=0)
        bias = usual + minimize(lambda x: misses(usual + x), np.zeros(4), bounds=[_NEAR] * 4).x
        return replace(so_far, regression=BoxRegression(weights, bias.astype(np.float32)))


def _ious(boxes: np.ndarray, others: np.ndarray) -> np.ndarray:
    """(n,) of each box with its own other."""
    ends = np.minimum(boxes[:, :2] + boxes[:, 2:], others[:, :2] + others[:, 2:])
    shared = (ends - np.maximum(boxes[:, :2], others[:, :2])).clip(0).prod(axis=1)
    return shared / ((areas(boxes) + areas(others))[:, 0] - shared)


STEPS = {"box style": Refining.box_style, "box fit": Refining.box_fit, "looks": Refining.looks}
