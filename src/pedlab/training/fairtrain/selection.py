"""Instance selection (section 4.1): the pool of windows that every later step draws from."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from pedlab.core.parallel import thread_map
from pedlab.core.scenes import Scene
from pedlab.core.shards import WHOLE, Shard
from pedlab.detection.nms import GreedyNms
from pedlab.detection.rejectors import EDGE_FEATURES, EdgeFilter
from pedlab.features.pyramid import Pyramid
from pedlab.features.window import Features, flat_offsets
from pedlab.training.fairtrain.pool import Pool
from pedlab.training.mining import Mining
from pedlab.training.sampling import (
    Windows,
    background_views,
    is_background,
    sample_positives,
    tall_people,
)
from pedlab.training.views import View

_FILTER_VIEWS = 300
# Across, down and in size, as shares of the box. Even together they leave 90% of it covered.
_NEAR_MOVES = np.array([0.04, 0.02, 0.04])
_SPARE = 1.2  # plain or small views have too few windows to give their share
_TOMEK_SPARE = 1.01

_Task = tuple[View, np.random.Generator]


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
        return Extraction(self, scenes, features, rng, threads).whole()


class References(NamedTuple):
    """What negatives are chosen against."""

    people: np.ndarray
    near: np.ndarray
    background: np.ndarray
    """The edge filter's measures of random windows."""

    @classmethod
    def joined(cls, shards: Iterable[tuple[np.ndarray, ...]]) -> "References":
        return cls(*map(np.vstack, zip(*shards, strict=True)))


class Extraction:
    """A selection in three steps, of which the first two can be done in shards.

    Every view has its own random stream, so the number of shards does not change the pool.
    """

    def __init__(
        self,
        selection: InstanceSelection,
        scenes: Sequence[Scene],
        features: Features,
        rng: np.random.Generator,
        threads: int = 1,
    ) -> None:
        self.selection, self.scenes, self.features = selection, scenes, features
        self.rng, self.threads = rng, threads
        self._moves = rng.uniform(-1, 1, (selection.near_copies, 3)) * _NEAR_MOVES
        views = background_views(scenes)
        few = [views[index] for index in rng.permutation(len(views))[:_FILTER_VIEWS]]
        self._few, self._all = (
            list(zip(each, rng.spawn(len(each)), strict=True)) for each in (few, views)
        )

    def whole(self) -> Pool:
        references = self.references()
        return self.pool(references, map(self.negatives, [references]))

    def references(self, shard: Shard = WHOLE) -> References:
        peopled = [scene for scene in self.scenes if len(tall_people(scene, self.features))]
        if peopled and not shard.of(peopled):  # more shards than scenes
            people = near = _no_windows(self.features)
        else:
            people = sample_positives(shard.of(peopled), self.features, self.threads)
            near = sample_positives(shard.of(peopled), self.features, self.threads, self._near)
        background = self._draw_from_each(shard.of(self._few), EdgeFilter(), 100, lambda X: X)
        return References(people, near, background[:, -EDGE_FEATURES:].copy())

    def negatives(self, references: References, shard: Shard = WHOLE) -> np.ndarray:
        # The mean squared distance to all positives ranks as the distance to their mean does.
        typical = references.people[:, :-EDGE_FEATURES].mean(axis=0, dtype=np.float32)

        def nearer_half(X: np.ndarray) -> np.ndarray:
            distances = np.square(X[:, :-EDGE_FEATURES] - typical).sum(axis=1)
            return X[np.argsort(distances, kind="stable")[: len(X) // 2]]

        per_view = int(np.ceil(_SPARE * self._wanted(references) / len(self._all)))
        edge_filter = self._edge_filter(references)
        return self._draw_from_each(shard.of(self._all), edge_filter, 2 * per_view, nearer_half)

    def pool(self, references: References, shards: Iterable[np.ndarray]) -> Pool:
        """From the shards of negatives, in order. An iterator lets their memory go early."""
        people, rng = references.people, self.rng
        negatives = rng.permutation(np.vstack(list(shards)))
        if mining := self.selection.mining:
            first = Windows(people, negatives[: len(people)])
            _, mined = mining.train(
                first, self.scenes, self.features, GreedyNms(), rng, self.threads
            )
            negatives = np.vstack([mined.negatives, negatives[len(people) :]])
        negatives = rng.permutation(negatives[: int(_TOMEK_SPARE * self._wanted(references))])
        return Pool.of(people, references.near, negatives, self._edge_filter(references))

    def _wanted(self, references: References) -> int:
        return self.selection.negatives + len(references.people)

    def _edge_filter(self, references: References) -> EdgeFilter:
        measures = references.near[:, -EDGE_FEATURES:]
        return EdgeFilter.fit(measures, references.background, self.selection.dropped_share)

    def _near(self, boxes: np.ndarray) -> np.ndarray:
        sizes = boxes[:, None, 2:] * (1 + self._moves[:, 2:])
        centres = boxes[:, None, :2] + boxes[:, None, 2:] * (0.5 + self._moves[:, :2])
        return np.concatenate([centres - sizes / 2, sizes], axis=2).reshape(-1, 4)

    def _draw_from_each(
        self,
        tasks: Sequence[_Task],
        edge_filter: EdgeFilter,
        count: int,
        keep: Callable[[np.ndarray], np.ndarray],
    ) -> np.ndarray:
        """What `keep` leaves of a uniform sample of each view's background past the filter."""
        features = self.features

        def draw(task: _Task) -> np.ndarray:
            view, rng = task
            image, scene = view.open()
            levels, candidates = list(Pyramid(image, features).levels()), []
            for level in levels:
                starts = level.starts(edge_filter.mask(level.maps, level.grid))
                candidates.append(starts[is_background(level.boxes(starts), scene)])
            sizes = [len(starts) for starts in candidates]
            shares = rng.multivariate_hypergeometric(sizes or [0], min(count, sum(sizes)))
            drawn = [_no_windows(features)]
            for level, starts, share in zip(levels, candidates, shares, strict=False):
                chosen = rng.choice(starts, share, replace=False)
                drawn.append(level.maps.take(chosen[:, None] + flat_offsets(features, level.maps)))
            return keep(np.vstack(drawn))

        return np.vstack([_no_windows(features), *thread_map(draw, tasks, self.threads)])


def _no_windows(features: Features) -> np.ndarray:
    return np.empty((0, features.layout.shape[1]), np.uint8)
