"""Video that arrives as it is read: from a pipe, a camera or a network address."""

from typing import TYPE_CHECKING

from pedlab.core.exports import lazy_exports

if TYPE_CHECKING:
    from pedlab.live.stream import Frame, Stream

__all__ = ["Frame", "Stream"]
__getattr__, __dir__ = lazy_exports(__name__)
