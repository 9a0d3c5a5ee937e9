"""Threads over independent items. Kernels and decoders release the GIL."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from queue import SimpleQueue
from threading import Lock
from typing import TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")


def available_cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def thread_map(
    function: Callable[[Item], Result], items: Iterable[Item], threads: int
) -> Iterator[Result]:
    """Like `map`, in order. It reads only a few items ahead, so memory stays flat."""
    if threads == 1:
        yield from map(function, items)
        return
    with ThreadPoolExecutor(threads) as pool:
        pending: deque[Future[Result]] = deque()
        for item in items:
            pending.append(pool.submit(function, item))
            if len(pending) > 4 * threads:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()


def prompt_map(
    function: Callable[[Item], Result], items: Iterable[Item], threads: int
) -> Iterator[Result]:
    """Like `thread_map`, for items that are slow to make or to arrive.

    A thread fetches its own item when it is free, and no result waits for a later item.
    """
    if threads == 1:
        yield from map(function, items)
        return
    remaining, turn = iter(items), Lock()
    in_order: SimpleQueue[Future[Result]] = SimpleQueue()

    def work() -> None:
        outcome: Future[Result] = Future()
        try:
            with turn:
                in_order.put(outcome)
                item = next(remaining)
            outcome.set_result(function(item))
        except BaseException as error:
            outcome.set_exception(error)

    pool = ThreadPoolExecutor(threads)
    try:
        for _ in range(4 * threads):
            pool.submit(work)
        while not isinstance((outcome := in_order.get()).exception(), StopIteration):
            pool.submit(work)
            yield outcome.result()
    finally:
        pool.shutdown(wait=False, cancel_futures=True)  # the next item may never come
