"""Learning how a camera's boxes are drawn, and what its people and its background look like."""

from dataclasses import dataclass, replace

import numpy as np

from pedlab.adaptation.examples import Examples
from pedlab.adaptation.settings import Adapting
from pedlab.detection.box_regression import BoxRegression, moves_between
from pedlab.detection.refinement import Refinement

ON_SOMEBODY = 0.4
"""The IoU from which a box is taken to mean a person, however differently it is drawn."""

_PERSON, _MISTAKE = 0.55, 0.4  # IoUs, once boxes have moved
_FEWEST = 10  # examples of a kind, to learn from
_MOST_REGRESSED = 6000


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
        examples, rows = self.examples, self.rows
        iou, people = examples.nearest_people(examples.boxes)
        rows = rows & examples.detected & (iou >= ON_SOMEBODY)
        if rows.sum() < _FEWEST:
            return so_far
        move = np.median(moves_between(examples.boxes[rows], people[rows], widths=True), axis=0)
        blind = np.zeros((len(move), 1), np.float32)
        return replace(so_far, regression=BoxRegression(blind, move.astype(np.float32)))

    def box_fit(self, so_far: Refinement) -> Refinement:
        """A move for each box, from what it shows."""
        examples, rows = self.examples, self.rows
        iou, people = examples.nearest_people(so_far.move(examples.X, examples.boxes))
        chosen = self.rng.permutation(np.flatnonzero(rows & (iou >= ON_SOMEBODY)))[:_MOST_REGRESSED]
        if len(chosen) < _FEWEST:
            return so_far
        moves = moves_between(examples.boxes[chosen], people[chosen], widths=True)
        X = examples.X[chosen, : self.settings.channels.outline]
        return replace(so_far, regression=BoxRegression.fit(X, moves))

    def looks(self, so_far: Refinement) -> Refinement:
        """Trees that tell the camera's people from its false positives."""
        examples, rows = self.examples, self.rows
        boxes = so_far.move(examples.X, examples.boxes)
        iou, _ = examples.nearest_people(boxes)
        people, mistakes = rows & (iou >= _PERSON), rows & (iou < _MISTAKE) & examples.judged(boxes)
        if min((people & examples.detected).sum(), mistakes.sum()) < _FEWEST:
            return so_far
        trees = self.settings.learner.fit(
            examples.X[people | mistakes], people[people | mistakes], self.rng
        )
        rows = rows & examples.detected
        scores = trees.decision_function(examples.X[rows])
        gain = self.settings.weight * examples.scores[rows].std() / max(scores.std(), 1e-6)
        # People keep their mean score, so that the detector's own calibration stays a fair guess.
        leaves = gain * (trees.leaves - scores[people[rows]].mean() / trees.tree_count)
        return replace(so_far, trees=replace(trees, leaves=leaves.astype(np.float32)))


STEPS = {"box style": Refining.box_style, "box fit": Refining.box_fit, "looks": Refining.looks}
