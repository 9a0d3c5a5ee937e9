"""Windows as bytes: ACF, HOG and LBP maps, the pyramid that they share, and close-ups."""

from typing import TYPE_CHECKING

from pedlab.core.exports import lazy_exports

if TYPE_CHECKING:
    from pedlab.features.acf import Acf
    from pedlab.features.close_up import CloseUp
    from pedlab.features.contrasts import Contrasts
    from pedlab.features.edges import Edges
    from pedlab.features.hog import Hog
    from pedlab.features.joined import Joined
    from pedlab.features.lbp import Lbp
    from pedlab.features.plugin import PluginFeatures
    from pedlab.features.pooled import PooledChannels
    from pedlab.features.pyramid import Level, Pyramid
    from pedlab.features.window import Features, Window

__all__ = [
    "Acf",
    "CloseUp",
    "Contrasts",
    "Edges",
    "Features",
    "Hog",
    "Joined",
    "Lbp",
    "Level",
    "PluginFeatures",
    "PooledChannels",
    "Pyramid",
    "Window",
]
__getattr__, __dir__ = lazy_exports(__name__)
