"""Video files, one frame at a time, as a player shows them."""

from collections.abc import Sequence
from pathlib import Path

import av

from pedlab.core.files import AnyPath
from pedlab.datasets.containers import is_cut_off
from pedlab.datasets.decoding import ANY_TITLES, Decoder, naming
from pedlab.datasets.seq import Seq


class Video(Decoder):
    """Iterate once for upright (height, width, 3) RGB bytes, with square pixels."""

    def __init__(self, path: AnyPath) -> None:
        self.path = Path(path)
        with naming(str(path)):
            # Absolute, so that FFmpeg never takes a file name for a protocol.
            container = av.open(str(self.path.absolute()), **ANY_TITLES)
        super().__init__(container, str(path))
        self._codec.thread_type = "AUTO"

    def _is_cut_off(self, since_key_frame: Sequence[av.Packet]) -> bool:
        with self.path.open("rb") as file:
            short = is_cut_off(file, self._container.format.name)
        return short or super()._is_cut_off(since_key_frame)


def open_video(path: AnyPath) -> Video | Seq:
    """The right reader for a video file."""
    return Seq(path) if Path(path).suffix.lower() == ".seq" else Video(path)
