from dataclasses import dataclass, replace

import numpy as np
import pytest
from numpy.random import default_rng
from scipy.spatial.distance import cdist

from pedlab.core.errors import PedlabError
from pedlab.core.scenes import Scene
from pedlab.core.shards import Shard
from pedlab.datasets.inria import Inria
from pedlab.features.acf import Acf
from pedlab.features.edges import Edges
from pedlab.features.hog import Hog
from pedlab.features.joined import Joined
from pedlab.training.fairtrain.selection import Extraction, InstanceSelection, References

FEATURES, SELECTION = Joined((Hog(), Edges())), InstanceSelection(400, 3, 0.6)


@pytest.mark.parametrize("count", [2, 13], ids=["two", "more than there are views"])
def test_shards_give_the_same_pool_as_one_pass(tiny_inria, count):
    scenes, selection = Inria().read(tiny_inria).train, replace(SELECTION, on_people=0.25)
    shards = [Shard(number + 1, count) for number in range(count)]

    def in_a_new_job():
        return Extraction(selection, scenes, FEATURES, np.random.default_rng(0))

    references = References.joined(in_a_new_job().references(shard) for shard in shards)
    negatives = [in_a_new_job().negatives(references, shard) for shard in shards]
    pool = in_a_new_job().pool(references, negatives)
    whole = selection.select(scenes, FEATURES, np.random.default_rng(0))
    np.testing.assert_array_equal(pool.X, whole.X)
    assert (pool.people, pool.edge_filter) == (whole.people, whole.edge_filter)


def test_shards_hold_everything_once_and_evenly():
    for size, count in np.ndindex(12, 8):
        shares = [Shard(number + 1, count + 1).of(range(size)) for number in range(count + 1)]
        assert [item for share in shares for item in share] == list(range(size))
        assert np.ptp([len(share) for share in shares]) <= 1
    with pytest.raises(PedlabError, match="no shard 3 of 2"):
        Shard(3, 2)


def negatives(scenes, **choices):
    """Those of a selection, and the people that they were chosen against."""
    extraction = Extraction(replace(SELECTION, **choices), scenes, FEATURES, default_rng(0))
    references = extraction.references()
    return extraction.negatives(references)[:, :-2], references.people[:, :-2]


def test_each_measure_of_similarity_keeps_the_windows_that_it_finds_nearer(dataset):
    by_mean, people = negatives(dataset.train)
    by_nearest, _ = negatives(dataset.train, nearest_person=True)
    to_mean, to_nearest = (
        [cdist(X, to).min(axis=1).mean() for X in (by_mean, by_nearest)]
        for to in (people.mean(axis=0, keepdims=True), people)
    )
    assert to_mean[0] < to_mean[1]
    assert to_nearest[1] < to_nearest[0]


@dataclass(frozen=True)
class Measuring(Hog):
    """Every feature is the level's height in rows, over 2, or 255 where the image is red."""

    def _bordered_maps(self, pixels):
        maps = np.full_like(super()._bordered_maps(pixels), len(pixels) // 8)
        return maps | 255 * (pixels[..., 0] > pixels[..., 1]).all().astype(np.uint8)


def measured(**choices):
    grey = np.repeat(default_rng(0).integers(1, 200, (480, 400, 1), np.uint8), 3, axis=2)
    red = grey + np.array([50, 0, 0], np.uint8)
    scenes = [
        Scene("empty", lambda: grey, "empty"),
        Scene("person", lambda: red, "person", np.array([[120, 40, 164, 400.0]]), exhaustive=False),
    ]
    selection = replace(SELECTION, dropped_share=0, **choices)
    pool = selection.select(scenes, Joined((Measuring(), Edges())), default_rng(0))
    return pool.X[pool.samples.negatives.upper, 0]


def test_the_share_of_negatives_on_people_is_the_one_asked_for():
    assert not (measured() == 255).any()
    assert (measured(on_people=0.25) == 255).mean() == pytest.approx(0.25, abs=0.04)


def test_even_scales_give_each_level_as_many_windows():
    uneven, even = (np.unique(measured(even_scales=flag), return_counts=True)[1] for flag in (0, 1))
    assert uneven.max() > 3 * uneven.min()
    assert even.max() < 2 * np.median(even)


def test_any_features_serve_if_the_edge_filters_come_last(dataset):
    features = Joined((Acf(), Edges(128, 64)))
    pool = replace(SELECTION, negatives=40).select(dataset.train, features, default_rng(0))
    assert pool.space(features).upper.mean() == 0.5
    assert pool.X.shape[1] == Acf().layout.shape[1]
    with pytest.raises(PedlabError, match="end with `edges`"):
        SELECTION.select(dataset.train, Joined((Hog(),)), default_rng(0))
