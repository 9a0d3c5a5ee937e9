"""Frames as they arrive, without falling behind and across lost connections."""

import logging
import math
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack
from functools import partial
from threading import Event, Thread
from typing import NamedTuple, Self

import av.logging
import numpy as np

from pedlab.core.errors import PedlabError
from pedlab.core.files import AnyPath
from pedlab.live.connection import Connection, Refused
from pedlab.live.handover import Handover
from pedlab.live.sources import Source

FIRST_PAUSE, LONGEST_PAUSE = 0.5, 30.0
"""Seconds before connecting again. Each failure doubles the pause."""
_CATCH_UP = 2
"""Frames that come in a burst are offered at up to this many times their own pace."""
_GOODBYE = 1.0  # seconds for the reader to tell the server that we are leaving
_LOGGER = logging.getLogger("pedlab")


class Frame(NamedTuple):
    number: int
    """Counts from 1 every frame that arrived, so a dropped one leaves a gap."""
    time: float
    """In seconds: since 1970 if the source is live, and otherwise since its first frame."""
    pixels: np.ndarray
    """Upright (height, width, 3) RGB bytes."""


class Stream:
    """Iterate once for the `Frame`s of an address, a camera's number, a path, or `-`.

    It returns with the first frame in hand, or raises `PedlabError`. A live source drops the frames
    that you are too slow for, and is opened again when it breaks. A recording loses none.

    Args:
        live: By default, cameras and addresses that state no length are live.
        every: Give only frames `every`, 2 x `every`, ...
        timeout: Seconds of silence after which a camera or an address counts as broken.
        retry: Seconds without a frame after which a broken live source is given up.
        options: FFmpeg's options for the input, such as `{"video_size": "1280x720"}`.
        report: Is told when the source is lost and when it is back.
    """

    def __init__(
        self,
        source: AnyPath | int | Source,
        *,
        live: bool | None = None,
        every: int = 1,
        timeout: float = 10.0,
        retry: float = math.inf,
        options: Mapping[str, str] | None = None,
        report: Callable[[str], None] = _LOGGER.warning,
    ) -> None:
        if not (every >= 1 and timeout > 0 and retry >= 0):
            raise PedlabError("every and timeout must be above 0, and retry not below it")
        self._source = source if isinstance(source, Source) else Source.of(source)
        self.name = self._source.name
        """The source, without its password or query."""
        self.live = live
        self.fps = math.nan
        """The frames a second that the source declares."""
        self.received = 0
        """The number of the last frame that arrived."""
        self._connect = partial(Connection, self._source, timeout, options or {})
        self._every, self._retry, self._report = every, retry, report
        self._handover: Handover[Frame] = Handover()
        self._stopped = Event()
        self._failure: Exception | None = None
        self._time, self._arrival, self._lost = -math.inf, 0.0, False  # as of the last frame
        self._reader = Thread(target=self._read, name="pedlab stream", daemon=True)
        self._reader.start()
        with ExitStack() as on_failure:
            on_failure.enter_context(self)
            if not self._handover.wait() and self._failure:
                raise self._failure
            on_failure.pop_all()

    @property
    def dropped(self) -> int:
        """How many frames a newer one replaced before they were asked for."""
        return self._handover.dropped

    def __iter__(self) -> Iterator[Frame]:
        with self:
            yield from self._handover
        if self._failure:
            raise self._failure

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """End the iteration and hang up. Another thread or a signal handler may call this."""
        if not self._stopped.is_set():
            self._stopped.set()
            self._handover.close()
            self._reader.join(_GOODBYE)

    def _read(self) -> None:
        try:
            self._keep_connected()
        except Exception as error:
            if not self._stopped.is_set():
                # FFmpeg's error, which ours was raised from, holds the whole address.
                self._failure = PedlabError(str(error)) if isinstance(error, PedlabError) else error
        finally:
            self._handover.close()

    def _keep_connected(self) -> None:
        pause = FIRST_PAUSE
        while True:
            before = self.received
            try:
                self._play()
                return
            except PedlabError as error:
                comes_back = self.live and self._source.kind in ("camera", "address")
                if not (comes_back and self.received) or isinstance(error, Refused):
                    raise
                pause = FIRST_PAUSE if self.received > before else min(2 * pause, LONGEST_PAUSE)
                if self._stopped.is_set() or time.monotonic() - self._arrival >= self._retry:
                    raise
                self._lost = True
                self._report(f"{error}; trying again in {pause:g} s")
            if self._stopped.wait(pause):
                return

    def _play(self) -> None:
        """One connection. It returns only if the source has come to its end, or we to ours."""
        with av.logging.Capture() as log, ExitStack() as resources:  # the log names the address
            connection = self._connect(resources)
            self.fps = connection.fps
            self.live = connection.live if self.live is None else self.live
            start = None
            for seconds, pixels in connection.every(1):
                log.clear()
                if self._stopped.is_set():
                    return
                if self.live and (start is None or not connection.has_clock):
                    start = max(time.time(), self._time + 1e-3) - seconds
                self._offer(seconds + (start or 0), pixels)
        if not self.live:
            connection.check_complete()
        elif self._source.kind in ("camera", "address"):
            cause = connection.interruption or "it ended"
            raise PedlabError(f"lost {self.name} after frame {self.received}: {cause}")

    def _offer(self, seconds: float, pixels: np.ndarray) -> None:
        self.received += 1
        if self._lost:
            self._lost = False
            self._report(f"{self.name} is back, from frame {self.received}")
        if self.received % self._every == 0:
            # Waiting for less than the frames' own interval, we cannot fall behind.
            due = self._arrival + min(seconds - self._time, LONGEST_PAUSE) / _CATCH_UP
            patience = due - time.monotonic() if self.live else None
            self._handover.put(Frame(self.received, seconds, pixels), patience)
        self._time, self._arrival = seconds, time.monotonic()
