"""Threads that say how far they have come."""

import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from tqdm import tqdm

from pedlab.core.parallel import Item, Result, thread_map


@dataclass(frozen=True)
class Workers:
    """Progress goes to standard error: as bars on a terminal, and as one line a task in a log."""

    threads: int = 1
    progress: bool = False

    def map(
        self, title: str, function: Callable[[Item], Result], items: Sequence[Item]
    ) -> list[Result]:
        """The function's result for each item, in order."""
        results = thread_map(function, items, self.threads)
        if self.progress and sys.stderr.isatty():
            return list(tqdm(results, title, len(items), leave=False))
        self.say(title)
        return list(results)

    def say(self, title: str) -> None:
        """Name a task whose length is not known."""
        if self.progress:
            print(f"{title} ...", file=sys.stderr, flush=True)
