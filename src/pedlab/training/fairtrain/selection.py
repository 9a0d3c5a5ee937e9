"""Instance selection (section 4.1): the pool of windows that every later step draws from."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Annotated, NamedTuple

import numpy as np

from pedlab.core.errors import PedlabError
from pedlab.core.parallel import thread_map
from pedlab.core.scenes import Scene
from pedlab.core.shards import WHOLE, Shard
from pedlab.detection.nms import GreedyNms
from pedlab.detection.rejectors import EDGE_FEATURES, EdgeFilter
from pedlab.features.edges import Edges
from pedlab.features.joined import Joined
from pedlab.features.pyramid import Pyramid
from pedlab.features.window import Features, flat_offsets
from pedlab.parts import Count, Part, Range, Share
from pedlab.training.fairtrain.distances import Rows
from pedlab.training.fairtrain.pool import Pool
from pedlab.training.mining import Mining
from pedlab.training.sampling import (
    Windows,
    background_views,
    is_background,
    is_body_part,
    people_views,
    sample_positives,
    tall_people,
)
from pedlab.training.views import View

_FILTER_VIEWS = 300
# Across, down and in size, as shares of the box. Even together they leave 90% of it covered.
_NEAR_MOVES = np.array([0.04, 0.02, 0.04])
_SPARE = 1.2  # plain or small views have too few windows to give their share
_TOMEK_SPARE = 1.01


class _Task(NamedTuple):
    """One view to draw negatives from."""

    view: View
    rng: np.random.Generator
    is_negative: Callable[[np.ndarray, Scene], np.ndarray]
    share: float
    """Of all negatives, for all views of its kind."""
    views: int


@dataclass(frozen=True)
class InstanceSelection(Part):
    negatives: Count
    """For the validation set. The training set gets one more for each person."""
    near_copies: Count
    """Near positives for each person and mirror image."""
    dropped_share: Share
    """Of the background, by the edge filter."""
    mining: Mining | None = None
    """Not in the paper: mine hard negatives from whole images too, with a throw-away detector."""
    on_people: Annotated[Share, Range(below=1)] = 0
    """This share of the negatives come from images with people: legs, torsos, boxes too small."""
    nearest_person: bool = False
    """A window's distance to the positives is that to the nearest one, not that to their mean."""
    even_scales: bool = False
    """Draw as many windows from each scale. Otherwise the small, numerous ones prevail."""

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
        if not (isinstance(features, Joined) and isinstance(features.parts[-1], Edges)):
            raise PedlabError("FairTrain's features must be `joined`, and end with `edges`")
        self.selection, self.scenes, self.features = selection, scenes, features
        self.rng, self.threads = rng, threads
        self._moves = rng.uniform(-1, 1, (selection.near_copies, 3)) * _NEAR_MOVES
        views = background_views(scenes)
        few = [views[index] for index in rng.permutation(len(views))[:_FILTER_VIEWS]]
        self._few = _tasks(few, is_background, 1, rng)
        self._all = _tasks(views, is_background, 1 - selection.on_people, rng)
        if selection.on_people:
            self._all += _tasks(people_views(scenes, rng), is_body_part, selection.on_people, rng)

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
        background = self._each(lambda task: self._draw(task, EdgeFilter(), 100), self._few, shard)
        return References(people, near, background[:, -EDGE_FEATURES:].copy())

    def negatives(self, references: References, shard: Shard = WHOLE) -> np.ndarray:
        distances = self._distances_to(references.people[:, :-EDGE_FEATURES])
        edge_filter, wanted = self._edge_filter(references), _SPARE * self._wanted(references)

        def nearer_half(task: _Task) -> np.ndarray:
            X = self._draw(task, edge_filter, 2 * int(np.ceil(wanted * task.share / task.views)))
            return X[np.argsort(distances(X[:, :-EDGE_FEATURES]), kind="stable")[: len(X) // 2]]

        return self._each(nearer_half, self._all, shard)

    def pool(self, references: References, shards: Iterable[np.ndarray]) -> Pool:
        """From the shards of negatives, in order. An iterator lets their memory go early."""
        people, rng = references.people, self.rng
        negatives = np.vstack(list(shards))
        order = rng.permutation(len(negatives))
        if mining := self.selection.mining:
            first = Windows(people, negatives[order[: len(people)]])
            _, mined = mining.train(
                first, self.scenes, self.features, GreedyNms(), rng, self.threads
            )
            negatives = np.vstack([mined.negatives, negatives[order[len(people) :]]])
            order = np.arange(len(negatives))
        kept = rng.permutation(order[: int(_TOMEK_SPARE * self._wanted(references))])
        return Pool.of(people, references.near, negatives[kept], self._edge_filter(references))

    def _wanted(self, references: References) -> int:
        return self.selection.negatives + len(references.people)

    def _edge_filter(self, references: References) -> EdgeFilter:
        measures = references.near[:, -EDGE_FEATURES:]
        return EdgeFilter.fit(measures, references.background, self.selection.dropped_share)

    def _near(self, boxes: np.ndarray) -> np.ndarray:
        sizes = boxes[:, None, 2:] * (1 + self._moves[:, 2:])
        centres = boxes[:, None, :2] + boxes[:, None, 2:] * (0.5 + self._moves[:, :2])
        return np.concatenate([centres - sizes / 2, sizes], axis=2).reshape(-1, 4)

    def _distances_to(self, people: np.ndarray) -> Callable[[np.ndarray], np.ndarray]:
        if self.selection.nearest_person:
            rows = Rows(people)
            return lambda X: Rows(X).squared_distances(rows).min(axis=1)
        # The mean squared distance to all positives ranks as the distance to their mean does.
        typical = people.mean(axis=0, dtype=np.float32)
        return lambda X: np.square(X - typical).sum(axis=1)

    def _each(
        self, work: Callable[[_Task], np.ndarray], tasks: Sequence[_Task], shard: Shard
    ) -> np.ndarray:
        found = thread_map(work, shard.of(tasks), self.threads)
        return np.vstack([_no_windows(self.features), *found])

    def _draw(self, task: _Task, edge_filter: EdgeFilter, count: int) -> np.ndarray:
        """Up to `count` of a view's negative windows that pass the filter."""
        features, rng = self.features, task.rng
        image, scene = task.view.open()
        levels, candidates = list(Pyramid(image, features).levels()), []
        for level in levels:
            starts = level.starts(edge_filter.mask(level.maps, level.grid))
            if len(scene.people) or len(scene.ignored):
                starts = starts[task.is_negative(level.boxes(starts), scene)]
            candidates.append(starts)
        sizes = np.array([len(starts) for starts in candidates] or [0])
        count = min(count, sizes.sum())
        if self.selection.even_scales:
            shares = _even_shares(sizes, count)
        else:
            shares = rng.multivariate_hypergeometric(sizes, count)
        drawn = [_no_windows(features)]
        for level, starts, share in zip(levels, candidates, shares, strict=False):
            chosen = rng.choice(starts, share, replace=False)
            drawn.append(level.maps.take(chosen[:, None] + flat_offsets(features, level.maps)))
        return np.vstack(drawn)


def _tasks(
    views: Sequence[View],
    is_negative: Callable[[np.ndarray, Scene], np.ndarray],
    share: float,
    rng: np.random.Generator,
) -> list[_Task]:
    streams = zip(views, rng.spawn(len(views)), strict=True)
    return [_Task(view, stream, is_negative, share, len(views)) for view, stream in streams]


def _even_shares(sizes: np.ndarray, count: int) -> np.ndarray:
    """Divide `count` as evenly as the sizes allow."""
    shares = np.zeros_like(sizes)
    for done, index in enumerate(np.argsort(sizes, kind="stable")):
        shares[index] = min(sizes[index], (count - shares.sum()) // (len(sizes) - done))
    return shares


def _no_windows(features: Features) -> np.ndarray:
    return np.empty((0, features.layout.shape[1]), np.uint8)
