"""A place for one item, between a thread that puts and a thread that takes."""

from collections.abc import Iterator
from threading import Condition
from typing import Generic, TypeVar

Item = TypeVar("Item")

_WAKE = 0.2  # seconds; on Windows, an endless wait does not see Ctrl-C


class Handover(Generic[Item]):
    """Iterate for the items, until it is closed and empty.

    >>> handover = Handover()
    >>> for item in "abc":
    ...     handover.put(item, patience=0)
    >>> handover.close()
    >>> list(handover), handover.dropped
    (['c'], 2)
    """

    def __init__(self) -> None:
        self._changed = Condition()
        self._items: list[Item] = []
        self._closed = False
        self.dropped = 0

    def put(self, item: Item, patience: float | None) -> None:
        """Replace the last item if it is not taken within `patience` seconds; `None` never does."""
        with self._changed:
            self._changed.wait_for(lambda: self._closed or not self._items, patience)
            if not self._closed:
                self.dropped += len(self._items)
                self._items = [item]
                self._changed.notify_all()

    def wait(self) -> bool:
        """Wait for an item or the end, and say whether there is an item."""
        with self._changed:
            while not (self._items or self._closed):
                self._changed.wait(_WAKE)
            return bool(self._items)

    def __iter__(self) -> Iterator[Item]:
        while True:
            with self._changed:
                if not self.wait():
                    return
                item = self._items.pop()
                self._changed.notify_all()
            yield item

    def close(self) -> None:
        with self._changed:
            self._closed = True
            self._changed.notify_all()
