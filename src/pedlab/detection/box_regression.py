"""Moving a box onto its person, by a linear function of what it shows."""

from dataclasses import dataclass
from typing import Annotated

import numpy as np
from threadpoolctl import threadpool_limits

from pedlab.core.boxes import ASPECT, to_centres
from pedlab.core.errors import PedlabError
from pedlab.native.jit import kernel
from pedlab.parts import Part, Shaped

_LONGEST_MOVE = 0.5
_RIDGE = 0.4  # against features of unit variance
_NOISE = 25  # added to each feature's variance, in grey levels squared


@dataclass(frozen=True, eq=False)
class BoxRegression(Part):
    """A move is a shift across and down, in heights, and the log of a growth.

    A fourth number, if there is one, is the log of the box's aspect ratio over a person's usual.
    """

    weights: Annotated[np.ndarray, Shaped(np.float32, ("moves", "features"))]
    """For the first features of a descriptor."""
    bias: Annotated[np.ndarray, Shaped(np.float32, ("moves",))]

    def check(self) -> None:
        if len(self.bias) not in (3, 4):
            raise PedlabError("a move must be three or four numbers")
        if not (abs(self.weights) < 1e6).all():
            raise PedlabError("weights must be below 1e6 in size")

    @classmethod
    def fit(cls, X: np.ndarray, moves: np.ndarray, ridge: float = _RIDGE) -> "BoxRegression":
        """Ridge regression from (n, features) uint8 descriptors to (n, 3 or 4) moves."""
        centre = X.mean(axis=0)
        scaled = X - centre.astype(np.float32)
        spread = np.sqrt(np.einsum("nf,nf->f", scaled, scaled) / len(X) + _NOISE)
        scaled /= spread
        with threadpool_limits(1):  # rounding varies with the number of threads
            gram = scaled.T @ scaled + ridge * len(X) * np.eye(X.shape[1])
            weights = np.linalg.solve(gram, scaled.T @ moves.astype(np.float32)).T / spread
            bias = moves.mean(axis=0) - weights @ centre
        return cls(np.ascontiguousarray(weights, np.float32), bias.astype(np.float32))

    def moves(self, X: np.ndarray) -> np.ndarray:
        """(n, 3 or 4), for (n, features) uint8 descriptors."""
        columns = np.ascontiguousarray(X.T[: self.weights.shape[1]])
        moves = np.zeros((len(self.bias), len(X)), np.float32)
        _add_products(np.ascontiguousarray(self.weights), columns, moves)
        return (moves.T + self.bias).clip(-_LONGEST_MOVE, _LONGEST_MOVE)


@kernel
def _add_products(weights: np.ndarray, columns: np.ndarray, sums: np.ndarray) -> None:
    """`weights @ columns`. BLAS would need floats, and would round by the number of boxes."""
    for feature in range(len(columns)):
        for move in range(len(weights)):
            weight = weights[move, feature]
            for box in range(columns.shape[1]):
                sums[move, box] += weight * np.float32(columns[feature, box])


def moves_between(boxes: np.ndarray, targets: np.ndarray, widths: bool = False) -> np.ndarray:
    """The (n, 3) moves that take (n, 4) boxes onto their targets; (n, 4) with `widths`."""
    shifts = (to_centres(targets) - to_centres(boxes))[:, :2] / boxes[:, 3:]
    moves = [shifts, np.log(targets[:, 3:] / boxes[:, 3:])]
    if widths:
        moves.append(np.log(targets[:, 2:3] / targets[:, 3:] / ASPECT))
    return np.hstack(moves)


def moved(boxes: np.ndarray, moves: np.ndarray) -> np.ndarray:
    """(n, 4) boxes after (n, 3 or 4) moves. Three leave each with a person's aspect ratio."""
    sizes = boxes[:, 3:] * np.exp(moves[:, 2:3]) * [ASPECT, 1]
    if moves.shape[1] > 3:
        sizes[:, 0] *= np.exp(moves[:, 3])
    return np.hstack([to_centres(boxes)[:, :2] + moves[:, :2] * boxes[:, 3:] - sizes / 2, sizes])
