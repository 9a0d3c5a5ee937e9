"""`pedlab detect` on a stream: its options, and how it is stopped."""

import math
import signal
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from pedlab.core.errors import PedlabError
from pedlab.live.sources import Source

if TYPE_CHECKING:
    from pedlab.live.stream import Stream


@dataclass(frozen=True)
class Streaming:
    """The options that only a stream takes."""

    live: bool | None = None
    timeout: float = 10.0
    retry: float = math.inf
    ffmpeg: Sequence[str] = ()
    """Each is `KEY=VALUE`."""

    @contextmanager
    def watch(
        self, source: Source, every: int, outputs: Iterable[Path], say: Callable[[str], None]
    ) -> Iterator["Stream"]:
        """Open the stream. Ctrl-C and SIGTERM end it, so that the outputs are finished in order."""
        from pedlab.live.stream import Stream  # PyAV is slow to import

        if not all("=" in option for option in self.ffmpeg):
            raise PedlabError("--ffmpeg takes KEY=VALUE, such as video_size=1280x720")
        stream = Stream(
            source,
            live=self.live,
            every=every,
            timeout=self.timeout,
            retry=self.retry,
            options=dict(option.split("=", 1) for option in self.ffmpeg),
            report=say,
        )
        with stream, _on_signal(stream.close) as signals:
            if stream.live and (earlier := next(filter(_holds_anything, outputs), None)):
                raise PedlabError(
                    f"a live source never replaces {earlier}, which may be the only record of an "
                    "earlier run; choose another name, or delete it first"
                )
            yield stream
        if stream.live:
            say(f"{stream.name} gave {stream.received} frames, and {stream.dropped} were dropped")
        elif signals:
            raise PedlabError(f"stopped before the end of {stream.name}; the rows so far are kept")


@contextmanager
def _on_signal(stop: Callable[[], None]) -> Iterator[list[int]]:
    """Yield the signals so far. The first calls `stop`, and a second acts as it always does."""
    received: list[int] = []

    def restore() -> None:
        for number, handler in usual.items():
            signal.signal(number, handler)

    def handle(number: int, _: object) -> None:
        received.append(number)
        restore()
        stop()

    usual = {number: signal.getsignal(number) for number in (signal.SIGINT, signal.SIGTERM)}
    for number in usual:
        signal.signal(number, handle)
    try:
        yield received
    finally:
        restore()


def _holds_anything(path: Path) -> bool:
    return path.is_file() and path.stat().st_size > 0
