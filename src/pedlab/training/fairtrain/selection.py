"""Instance selection (section 4.1): the pool of windows that every later step draws from."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from pedlab.datasets.scenes import Scene
from pedlab.detection.nms import GreedyNms
from pedlab.detection.rejectors import EDGE_FEATURES, EdgeFilter
from pedlab.features.pyramid import Pyramid
from pedlab.features.window import Features, flat_offsets
from pedlab.parallel import thread_map
from pedlab.training.fairtrain.pool import Pool
from pedlab.training.mining import Mining
from pedlab.training.sampling import Windows, background_views, is_background, sample_positives
from pedlab.training.views import View

_FILTER_VIEWS = 300
# Across, down and in size, as shares of the box. Even together they leave 90% of it covered.
_NEAR_MOVES = np.array([0.04, 0.02, 0.04])
_SPARE = 1.2  # plain or small views have too few windows to give their share
_TOMEK_SPARE = 1.01


@dataclass(frozen=True)
class InstanceSelection:
    negatives: int
    """For the validation set. The training set gets one more for each person."""
    near_copies: int
    """Near positives for each person and mirror image."""
    dropped_share: float
    """Of the background, by the edge filter."""
    mining: Mining | None = None
    """Not in the paper: mine hard negatives from whole images too, with a throw-away detector."""

    def select(
        self,
        scenes: Sequence[Scene],
        features: Features,
        rng: np.random.Generator,
        threads: int = 1,
    ) -> Pool:
        """`features` must end with the edge filter's."""
        people, near = self.positives(scenes, features, rng, threads)
        views = background_views(scenes)
        few = [views[index] for index in rng.permutation(len(views))[:_FILTER_VIEWS]]
        background = _draw_from_each(few, features, EdgeFilter(), 100, lambda X: X, rng, threads)
        edge_filter = EdgeFilter.fit(
            near[:, -EDGE_FEATURES:], background[:, -EDGE_FEATURES:], self.dropped_share
        )
        # The mean squared distance to all positives ranks as the distance to their mean does.
        typical = people[:, :-EDGE_FEATURES].mean(axis=0, dtype=np.float32)

        def nearer_half(X: np.ndarray) -> np.ndarray:
            distances = np.square(X[:, :-EDGE_FEATURES] - typical).sum(axis=1)
            return X[np.argsort(distances, kind="stable")[: len(X) // 2]]

        wanted = self.negatives + len(people)
        per_view = int(np.ceil(_SPARE * wanted / len(views)))
        negatives = _draw_from_each(
            views, features, edge_filter, 2 * per_view, nearer_half, rng, threads
        )
        negatives = rng.permutation(negatives)
        if self.mining:
            first = Windows(people, negatives[: len(people)])
            _, mined = self.mining.train(first, scenes, features, GreedyNms(), rng, threads)
            negatives = np.vstack([mined.negatives, negatives[len(people) :]])
        negatives = rng.permutation(negatives[: int(_TOMEK_SPARE * wanted)])
        return Pool.of(people, near, negatives, edge_filter)

    def positives(
        self,
        scenes: Sequence[Scene],
        features: Features,
        rng: np.random.Generator,
        threads: int = 1,
    ) -> tuple[np.ndarray, np.ndarray]:
        """The people as they are boxed, and their near positives."""
        moves = rng.uniform(-1, 1, (self.near_copies, 3)) * _NEAR_MOVES

        def near(boxes: np.ndarray) -> np.ndarray:
            sizes = boxes[:, None, 2:] * (1 + moves[:, 2:])
            centres = boxes[:, None, :2] + boxes[:, None, 2:] * (0.5 + moves[:, :2])
            return np.concatenate([centres - sizes / 2, sizes], axis=2).reshape(-1, 4)

        people = sample_positives(scenes, features, threads)
        return people, sample_positives(scenes, features, threads, near)


def _draw_from_each(
    views: Sequence[View],
    features: Features,
    edge_filter: EdgeFilter,
    count: int,
    keep: Callable[[np.ndarray], np.ndarray],
    rng: np.random.Generator,
    threads: int,
) -> np.ndarray:
    """What `keep` leaves of a uniform sample of each view's background windows past the filter."""

    def draw(task: tuple[View, np.random.Generator]) -> np.ndarray:
        view, rng = task
        image, scene = view.open()
        levels, candidates = list(Pyramid(image, features).levels()), []
        for level in levels:
            starts = level.starts(edge_filter.mask(level.maps, level.grid))
            candidates.append(starts[is_background(level.boxes(starts), scene)])
        sizes = [len(starts) for starts in candidates]
        shares = rng.multivariate_hypergeometric(sizes or [0], min(count, sum(sizes)))
        drawn = [np.empty((0, features.layout.shape[1]), np.uint8)]
        for level, starts, share in zip(levels, candidates, shares, strict=False):
            chosen = rng.choice(starts, share, replace=False)
            drawn.append(level.maps.take(chosen[:, None] + flat_offsets(features, level.maps)))
        return keep(np.vstack(drawn))

    tasks = zip(views, rng.spawn(len(views)), strict=True)
    return np.vstack(list(thread_map(draw, tasks, threads)))
