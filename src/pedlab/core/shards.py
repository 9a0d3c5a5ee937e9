"""Sharing work out between processes."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TypeVar

from pedlab.core.errors import PedlabError

Item = TypeVar("Item")


@dataclass(frozen=True)
class Shard:
    """One of `count` consecutive shares, from 1. Joined in order, they are the whole."""

    number: int
    count: int

    def __post_init__(self) -> None:
        if not 1 <= self.number <= self.count:
            raise PedlabError(f"there is no shard {self.number} of {self.count}")

    def of(self, items: Sequence[Item]) -> Sequence[Item]:
        start, stop = (len(items) * each // self.count for each in (self.number - 1, self.number))
        return items[start:stop]


WHOLE = Shard(1, 1)
