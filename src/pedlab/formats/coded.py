"""Columns of text in which few values repeat many times, such as images and classes."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from itertools import count
from typing import Any, NamedTuple

import numpy as np


class Coded(NamedTuple):
    """The distinct values in order of appearance, and each row's position among them."""

    values: list[str]
    codes: np.ndarray

    @classmethod
    def of(cls, cells: Iterable[str]) -> "Coded":
        """Code a column, without holding all of its cells at once."""
        numbering = new_numbering()
        codes = np.fromiter(map(numbering.__getitem__, cells), np.int32)
        return cls(list(numbering), codes)

    @classmethod
    def constant(cls, value: str, rows: int) -> "Coded":
        """A column with the same value in every row."""
        return cls([value], np.zeros(rows, np.int32))

    def respelled(self, spell: Callable[[Any], str]) -> "Coded":
        """With each value spelled anew. Those that come out the same are merged."""
        merged = Coded.of(map(spell, self.values))
        same = len(merged.values) == len(self.values)
        return Coded(merged.values, self.codes if same else merged.codes[self.codes])

    def each(self, function: Callable[[str], Any], dtype: type = bool) -> np.ndarray:
        """A function of each row, worked out once for each value."""
        return np.array([function(value) for value in self.values], dtype)[self.codes]

    def counts(self) -> dict[str, int]:
        """The number of rows with each value."""
        counts = np.bincount(self.codes, minlength=len(self.values))
        return dict(zip(self.values, counts.tolist(), strict=True))


def new_numbering() -> defaultdict[Any, int]:
    """A mapping that gives each new key the next number from 0."""
    return defaultdict(count().__next__)
