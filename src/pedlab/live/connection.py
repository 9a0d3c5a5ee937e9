"""One opening of a source, from its first frame until it ends, breaks or stalls."""

import ssl
import sys
import time
import warnings
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, suppress
from errno import EIO
from itertools import chain
from tempfile import TemporaryFile
from types import SimpleNamespace
from typing import Any, BinaryIO, cast

import av
from av.container import InputContainer
from av.format import Flags

from pedlab.core.errors import PedlabError
from pedlab.datasets.containers import index_comes_last, is_cut_off
from pedlab.datasets.decoding import ANY_TITLES, Decoder, cause_of
from pedlab.live.cameras import find_camera
from pedlab.live.sources import Source

_QUICK_START = {"analyzeduration": "1000000"}  # microseconds of video, where FFmpeg would take 5 s
_NETWORK = {
    "rtsp_flags": "prefer_tcp",  # UDP loses parts of frames, and firewalls stop it
    "allowed_media_types": "video",
    "reconnect": "1",  # a download goes on where it broke off
    "reconnect_delay_max": "3",
    "tls_verify": "1",
}
_CAMERA_POLL = 0.005


class Refused(PedlabError):
    """The server did not accept the password. To try again might lock the account."""


class Connection(Decoder):
    """What it opens is closed with `resources`. `options` are FFmpeg's, and override ours."""

    def __init__(
        self, source: Source, timeout: float, options: Mapping[str, str], resources: ExitStack
    ) -> None:
        self._source, self._options, self._resources = source, options, resources
        # A pipe is waited for as long as its writer keeps it open.
        self._timeout = timeout if source.kind in ("camera", "address") else None
        self._file: BinaryIO | None = None
        self._read_ahead: list[av.Packet] = []
        self._pictures = 0
        try:
            container = self._connect()
        except (av.HTTPUnauthorizedError, av.HTTPForbiddenError):
            raise Refused(
                f"cannot open {source.name}: access was refused; check the user, password or token"
            ) from None
        except (av.FFmpegError, OSError, PedlabError) as error:
            raise PedlabError(f"cannot open {source.name}: {self._explain(error)}") from None
        super().__init__(container, source.name)
        self._codec.thread_type = "SLICE"  # threads over frames would each hold one back
        self.live = source.kind == "camera" or (source.kind == "address" and not self._has_an_end())
        self.has_clock = not (
            container.format.flags & cast(int, Flags.no_timestamps.value)
            or container.format.name.endswith("_pipe")  # one image after another
        )

    def _connect(self) -> InputContainer:
        kind, target = self._source.kind, self._source.target
        if kind == "camera":
            return self._open(*find_camera(target))
        if kind != "address":
            return self._open(self._open_file(target), None, {})
        authorities = ssl.get_default_verify_paths().cafile  # FFmpeg's wheel may look elsewhere
        options = _NETWORK | ({"ca_file": authorities} if authorities else {})
        container = self._open(target, None, options)
        if "mp4" in container.format.name:
            try:
                self._read_ahead.append(next(container.demux()))
            except (av.InvalidDataError, OSError):  # its index came last, and we cannot go back
                download = self._open(target, "data", options | {"raw_packet_size": "65536"})
                container = self._open(self._spool(_bytes_of(download)), None, {})
        return container

    def _open(self, target: Any, layout: str | None, options: dict[str, str]) -> InputContainer:
        options = {**_QUICK_START, **options, **self._options}
        # Which options apply depends on the server, and PyAV 19 would print the rest with values.
        warnings.filterwarnings("ignore", "The demuxer did not use", module=__name__)
        container = av.open(
            target, "r", layout, container_options=options, timeout=self._timeout, **ANY_TITLES
        )
        self._resources.callback(container.close)
        return container

    def _open_file(self, path: str) -> Any:
        opened = open(sys.stdin.fileno() if path == "-" else path, "rb", closefd=path != "-")  # noqa: SIM115
        file = self._resources.enter_context(opened)
        if file.isatty():
            raise PedlabError("it is a terminal; pipe a video in")
        if file.seekable():
            self._file = file
            return file
        if index_comes_last(file.peek()):
            return self._spool(iter(file.read1, b""))
        return SimpleNamespace(read=file.read1)  # `read` would wait for a full block

    def _spool(self, blocks: Iterable[bytes]) -> BinaryIO:
        self._file = cast(BinaryIO, self._resources.enter_context(TemporaryFile()))  # noqa: SIM115
        self._file.writelines(blocks)
        self._file.seek(0)
        return self._file

    def _explain(self, error: Exception) -> str:
        if isinstance(error, av.InvalidDataError):
            return "it sends nothing that can be read as video"
        if self._source.name.startswith(("https", "rtsps")) and getattr(error, "errno", 0) == EIO:
            return "its host is unknown, or its certificate is not trusted"
        return cause_of(error)

    def _has_an_end(self) -> bool:
        """Whether it states its length: in bytes, frames or seconds."""
        container, layout = self._container, self._container.format.name
        size = 0 if layout in ("hls", "dash") else container.size  # which is the playlist's
        duration = 0 if "mp4" in layout else container.duration  # which may be one fragment's
        return any((length or 0) > 0 for length in (size, self._stream.frames, duration))

    def _demux(self) -> Iterator[av.Packet]:
        """FFmpeg's own timeout misses a camera with nothing to give, and sound without pictures."""
        last_picture = time.monotonic()
        for packet in chain(self._read_ahead, self._poll()):
            if packet is not None:
                yield packet
            if packet is not None and packet.stream_index == self._stream.index:
                last_picture = time.monotonic()
                self._pictures += 1
            elif self._timeout and time.monotonic() - last_picture > self._timeout:
                raise TimeoutError

    def _poll(self) -> Iterator[av.Packet | None]:
        """The packets, and `None` whenever there is none to be had just now."""
        while True:
            try:
                yield from self._container.demux()
                return
            except av.BlockingIOError:
                time.sleep(_CAMERA_POLL)
            except av.InvalidDataError:
                if self._container.format.name != "mpjpeg":  # whose closing line counts as that
                    raise
            except OSError as error:
                # A server that states no size may end by hanging up, which counts as an error.
                sized = (self._container.size or 0) > 0
                if error.errno != EIO or sized or self._pictures < self.declared_frames:
                    raise
                return
            yield None

    def _is_cut_off(self, since_key_frame: Sequence[av.Packet]) -> bool:
        if self._file is not None and is_cut_off(self._file, self._container.format.name):
            return True
        return not self.live and super()._is_cut_off(since_key_frame)


def _bytes_of(download: InputContainer) -> Iterator[bytes]:
    with suppress(OSError):  # if any are missing, the file's own structure will tell
        yield from map(bytes, download.demux())
