import numpy as np
import pytest

from pedlab.core.errors import PedlabError
from pedlab.core.shards import Shard
from pedlab.datasets.inria import Inria
from pedlab.features.edges import Edges
from pedlab.features.hog import Hog
from pedlab.features.joined import Joined
from pedlab.training.fairtrain.selection import Extraction, InstanceSelection, References

FEATURES, SELECTION = Joined((Hog(), Edges())), InstanceSelection(400, 3, 0.6)


@pytest.mark.parametrize("count", [2, 13], ids=["two", "more than there are views"])
def test_shards_give_the_same_pool_as_one_pass(tiny_inria, count):
    scenes = Inria().read(tiny_inria).train
    shards = [Shard(number + 1, count) for number in range(count)]

    def in_a_new_job():
        return Extraction(SELECTION, scenes, FEATURES, np.random.default_rng(0))

    references = References.joined(in_a_new_job().references(shard) for shard in shards)
    negatives = [in_a_new_job().negatives(references, shard) for shard in shards]
    pool = in_a_new_job().pool(references, negatives)
    whole = SELECTION.select(scenes, FEATURES, np.random.default_rng(0))
    np.testing.assert_array_equal(pool.X, whole.X)
    assert (pool.people, pool.edge_filter) == (whole.people, whole.edge_filter)


def test_shards_hold_everything_once_and_evenly():
    for size, count in np.ndindex(12, 8):
        shares = [Shard(number + 1, count + 1).of(range(size)) for number in range(count + 1)]
        assert [item for share in shares for item in share] == list(range(size))
        assert np.ptp([len(share) for share in shares]) <= 1
    with pytest.raises(PedlabError, match="no shard 3 of 2"):
        Shard(3, 2)
