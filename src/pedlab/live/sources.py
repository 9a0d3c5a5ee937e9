"""What a user's word for a video means, and what to call it without giving a password away."""

import os
import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from pedlab.core.errors import PedlabError
from pedlab.core.files import AnyPath

SCHEMES = ("rtsp", "rtsps", "http", "https")

_ADDRESS = re.compile(rf"({'|'.join(SCHEMES)})://([^/?#]*)(.*)", re.IGNORECASE | re.DOTALL)
_HOST = re.compile(r"(\[[^\]]+\]|[^:\s]+)(:\d+)?")
_LIKE_AN_ADDRESS = re.compile(r"\w\w:/|:.*@|\?.*=")


@dataclass(frozen=True)
class Source:
    """Where video comes from.

    >>> Source.of("rtsp://admin:secret@192.0.2.1:554/gate?token=secret")
    Source(kind='address', name='rtsp://192.0.2.1:554/gate')
    """

    kind: Literal["file", "pipe", "camera", "address"]
    name: str
    """Safe to show."""
    target: str = field(repr=False)
    """The path, `-`, the camera's number, or the whole address."""

    @classmethod
    def of(cls, given: AnyPath | int) -> "Source":
        """A camera may be given by its number, unless a file or folder has that name."""
        if isinstance(given, int):
            return cls("camera", f"camera{given}", str(given))
        text = os.fspath(given)
        if text == "-":
            return cls("pipe", "stdin", text)
        if address := _ADDRESS.fullmatch(text):
            scheme, authority, rest = address[1].lower(), address[2], address[3]
            return cls("address", _name(scheme, authority, rest), f"{scheme}://{authority}{rest}")
        path = Path(text)
        if re.fullmatch(r"/dev/(video\d+|v4l/.+)", os.path.realpath(text)):
            return cls("camera", text, text)
        if path.exists():
            return cls("pipe" if path.is_fifo() else "file", text, text)
        if re.fullmatch("[0-9]", text):
            return cls.of(int(text))
        if _LIKE_AN_ADDRESS.search(text):  # mistyped, and so not to be repeated
            starts = ", ".join(f"{scheme}://" for scheme in SCHEMES)
            raise PedlabError(f"an input is no file, nor an address that starts with {starts}")
        raise PedlabError(f"there is no file or folder {path}")

    @property
    def stem(self) -> str:
        """The name, fit for a file."""
        return "_".join(re.findall(r"\w+", self.name.split("://")[-1], re.ASCII))[:100] or "stream"


def _name(scheme: str, authority: str, rest: str) -> str:
    host = authority.rpartition("@")[2]
    if not _HOST.fullmatch(host):
        raise PedlabError(
            f"the {scheme} address has no valid host and port; "
            "in a password, write / as %2F, ? as %3F and # as %23"
        )
    if "@" in rest:  # it may end a password, of which the "host" is then a part
        return f"{scheme}://..."
    # Some cameras take /user=admin&password=... in place of a query.
    return f"{scheme}://{host}{re.split('[?#;&=]', rest)[0]}"
