"""Windows that many forests are to score, kept as the outcomes of their tests, a bit each."""

import numpy as np
from numpy import int64, uint32, uint64

from pedlab.core.errors import PedlabError
from pedlab.learners.forest import FULL_VOTE, Forest
from pedlab.learners.matrices import check_matrix
from pedlab.learners.splits import Bins, bin_shift
from pedlab.native.aligned import aligned_zeros
from pedlab.native.byte_lanes import CACHE_LINE, prefetch
from pedlab.native.jit import kernel

_WORD = 64  # windows
_BLOCK = 64  # words that go through a tree together
_AHEAD = 16  # nodes between asking for a test's outcomes and reading them
_VOTE_DIGITS = FULL_VOTE.bit_length()
_ALL = ~uint64(0)


class BinnedWindows:
    """A byte matrix in which each value counts as the middle of its bin.

    A feature then has few distinct tests. Each is made once, when a forest first asks for it, and
    takes a bit a window. That is up to `bins` / 8 times the matrix's memory.

    >>> from pedlab.learners import RandomForest
    >>> X = np.array([[10], [20], [200], [210]], np.uint8)
    >>> forest = RandomForest(9).fit(X, X[:, 0] > 99, np.random.default_rng(0))
    >>> BinnedWindows(X, bins=32).scores(forest) > 0
    array([False, False,  True,  True])
    """

    def __init__(self, X: np.ndarray, bins: Bins) -> None:
        check_matrix(X)
        self._columns, self._shift = np.ascontiguousarray(X.T), bin_shift(bins)
        self._rows = np.full((X.shape[1], bins + 1), -1)
        words = -(-len(X) // (_WORD * _BLOCK)) * _BLOCK
        # It fills from the front, and the system commits only the pages that are written.
        memory = np.empty(self._rows.size * words * 8 + CACHE_LINE, np.uint8)
        aligned = memory[-memory.ctypes.data % CACHE_LINE :][: len(memory) - CACHE_LINE]
        self._outcomes = aligned.view(uint64).reshape(self._rows.size, words)
        self._made = 0

    def scores(self, forest: Forest) -> np.ndarray:
        """What the forest's `decision_function` gives for the middles of the bins."""
        if forest.features_used > len(self._columns):
            raise PedlabError("the forest reads features that these windows do not have")
        inner, bounds = forest.inner_nodes()
        tests = self._tests(forest.features[inner], forest.thresholds[inner])
        slots = forest.slots()
        own, high, low = slots[np.stack([inner, inner + 1, forest.left[inner]])].astype(uint64)
        totals = _count_votes(self._outcomes, tests, own, high, low, bounds, slots[forest.roots])
        return forest.scores_of(totals[: self._columns.shape[1]])

    def _tests(self, features: np.ndarray, thresholds: np.ndarray) -> np.ndarray:
        """The rows that hold the outcomes of these tests."""
        width = 1 << self._shift
        passing = (thresholds.astype(int) + width - width // 2) // width  # the first bin that does
        new = self._rows[features, passing] < 0
        for feature, first in set(zip(features[new].tolist(), passing[new].tolist(), strict=True)):
            bits = np.packbits(self._columns[feature] >= first * width, bitorder="little")
            self._outcomes[self._made].view(np.uint8)[: len(bits)] = bits
            self._rows[feature, first] = self._made
            self._made += 1
        return self._rows[features, passing].astype(uint64)


@kernel
def _count_votes(
    outcomes: np.ndarray,
    tests: np.ndarray,
    own: np.ndarray,
    high: np.ndarray,
    low: np.ndarray,
    bounds: np.ndarray,
    roots: np.ndarray,
) -> np.ndarray:
    """Send sets of windows down each tree. Numbers are kept as a set for each binary digit."""
    words, slots = outcomes.shape[1], FULL_VOTE + 2
    is_cast = np.zeros((len(roots), FULL_VOTE + 2), np.bool_)
    for tree, root in enumerate(roots):
        is_cast[tree, min(root, FULL_VOTE + 1)] = True
        for node in range(bounds[tree], bounds[tree + 1]):
            slots = max(slots, int(int64(high[node])) + 1, int(int64(low[node])) + 1)
            for child in (high[node], low[node]):
                is_cast[tree, min(int(int64(child)), FULL_VOTE + 1)] = True
    digits = int(np.log2(FULL_VOTE * len(roots))) + 1
    sets, vote, total = _empty_sets(slots), _empty_sets(digits), _empty_sets(digits)
    totals = np.zeros((words, _WORD), np.int32)
    for first in range(0, words, _BLOCK):
        for tree, root in enumerate(roots):
            for i in range(_BLOCK):
                sets[root, i] = _ALL
            for node in range(bounds[tree], bounds[tree + 1]):
                soon = tests[min(node + _AHEAD, len(tests) - 1)] * uint64(words) + uint64(first)
                for i in range(0, _BLOCK, CACHE_LINE // 8):
                    prefetch(outcomes, soon + uint64(i))
                test, here, above, below = tests[node], own[node], high[node], low[node]
                # Leaves with the same vote share a set, and so add to it.
                kept_above, kept_below = _ALL * (above <= FULL_VOTE), _ALL * (below <= FULL_VOTE)
                for i in range(uint64(_BLOCK)):
                    reaching, passed = sets[here, i], outcomes[test, uint64(first) + i]
                    sets[above, i] = sets[above, i] & kept_above | reaching & passed
                    sets[below, i] = sets[below, i] & kept_below | reaching & ~passed
            _take_votes(sets, is_cast[tree], vote)
            _move_into(vote, total)
        for digit in range(digits):
            for i in range(_BLOCK):
                for half in range(2):
                    word = uint32(total[digit, i] >> uint64(32 * half))
                    for bit in range(32):
                        totals[first + i, 32 * half + bit] += (
                            uint32(word >> uint32(bit)) & 1
                        ) << digit
                total[digit, i] = 0
    return totals.ravel()


@kernel
def _empty_sets(count: int) -> np.ndarray:
    return aligned_zeros(count * _BLOCK, np.uint64).reshape(count, _BLOCK)


@kernel
def _take_votes(sets: np.ndarray, is_cast: np.ndarray, vote: np.ndarray) -> None:
    """Empty the set of each vote into those of its digits."""
    for value in range(1, FULL_VOTE + 1):
        if is_cast[value]:
            for digit in range(_VOTE_DIGITS):
                if value >> digit & 1:
                    for i in range(_BLOCK):
                        vote[digit, i] |= sets[value, i]
            for i in range(_BLOCK):
                sets[value, i] = 0


@kernel
def _move_into(vote: np.ndarray, total: np.ndarray) -> None:
    """Add with carry, and leave the vote at zero."""
    carry = np.zeros(_BLOCK, np.uint64)
    for digit in range(len(total)):
        for i in range(_BLOCK):
            a, b, c = vote[digit, i], total[digit, i], carry[i]
            vote[digit, i], total[digit, i], carry[i] = 0, a ^ b ^ c, a & b | c & (a ^ b)
