"""From scores to probabilities."""

from typing import TYPE_CHECKING

from pedlab.core.exports import lazy_exports

if TYPE_CHECKING:
    from pedlab.calibration.calibration import Calibration
    from pedlab.calibration.calibration_set import CalibrationSet
    from pedlab.calibration.calibrator import Calibrator
    from pedlab.calibration.conformal import conformal_threshold
    from pedlab.calibration.height_platt import HeightPlatt
    from pedlab.calibration.in_memory import calibrate
    from pedlab.calibration.isotonic import Isotonic
    from pedlab.calibration.platt import Platt
    from pedlab.calibration.unlabelled import platt_for_scenes

__all__ = [
    "Calibration",
    "CalibrationSet",
    "Calibrator",
    "HeightPlatt",
    "Isotonic",
    "Platt",
    "calibrate",
    "conformal_threshold",
    "platt_for_scenes",
]
__getattr__, __dir__ = lazy_exports(__name__)
