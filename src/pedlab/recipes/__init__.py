"""Each method from scenes to a detector, in steps that the workflow can run as separate jobs.

A step draws from a random stream of its own, so `pedlab.train` and the workflow give one model.
"""

from typing import TYPE_CHECKING

from pedlab.core.exports import lazy_exports

if TYPE_CHECKING:
    from pedlab.recipes.holdout import Holdout
    from pedlab.recipes.scored import Scored
    from pedlab.recipes.training import train

__all__ = ["Holdout", "Scored", "train"]
__getattr__, __dir__ = lazy_exports(__name__)
