"""Training a detector for one camera, from a few of its frames."""

from typing import TYPE_CHECKING

from pedlab.core.exports import lazy_exports

if TYPE_CHECKING:
    from pedlab.adaptation.adapting import adapt
    from pedlab.adaptation.model_labels import model_labelled
    from pedlab.adaptation.outcome import Outcome, Step
    from pedlab.adaptation.settings import Adapting
    from pedlab.adaptation.training import train_for_camera

__all__ = ["Adapting", "Outcome", "Step", "adapt", "model_labelled", "train_for_camera"]
__getattr__, __dir__ = lazy_exports(__name__)
