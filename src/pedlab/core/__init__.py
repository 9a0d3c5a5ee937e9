"""What every other package builds on: boxes, scenes, files and threads."""

from typing import TYPE_CHECKING

from pedlab.core.exports import lazy_exports

if TYPE_CHECKING:
    from pedlab.core.errors import PedlabError
    from pedlab.core.rules import Rules
    from pedlab.core.scenes import Dataset, Scene

__all__ = ["Dataset", "PedlabError", "Rules", "Scene"]
__getattr__, __dir__ = lazy_exports(__name__)
