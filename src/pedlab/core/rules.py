"""What benchmarks differ in when they score detections."""

from dataclasses import dataclass
from math import inf

from pedlab.core.boxes import ASPECT
from pedlab.core.errors import PedlabError

EXACT_FPPI = tuple(10 ** (quarter / 4) for quarter in range(-8, 1))
"""Nine points from 0.01 to 1 false positives per image, evenly spaced in log."""
ROUNDED_FPPI = tuple(round(point, 4) for point in EXACT_FPPI)
"""The same, as the scripts of CityPersons, KAIST and CrowdHuman spell them."""


@dataclass(frozen=True, kw_only=True)
class Rules:
    """One benchmark's way of scoring. The defaults are Caltech's (Dollár et al. 2012).

    Who is a person and what is an ignore region is settled before, in the scenes.
    """

    aspect: float | None = ASPECT
    """People and detections are reshaped to this width over height. None leaves them."""
    overlap: float = 0.5
    """The IoU with a person, or the share inside an ignore region, that a detection needs."""
    strict: bool = False
    """An overlap must exceed `overlap`, and of equal ones the first person's wins, not the last."""
    clip: bool = False
    """Boxes are cut to the detections' `image_width` and `image_height`, or else `Scene.size`."""
    max_detections: int | None = None
    """An image keeps this many of its best detections, whatever their heights."""
    heights: tuple[float, float] = (0, inf)
    """Detections count from the first height up to, but not at, the second, in pixels."""
    fppi: tuple[float, ...] = EXACT_FPPI
    """The rising points at which the log-average miss rate reads the curve."""
    read_above: bool = False
    """A point takes the first detection at or above it, not the last at or below it."""
    trapezoid_ap: bool = False
    """`ap50` is the trapezoid area under these matches' curve, not COCO's."""

    def __post_init__(self) -> None:
        if not 0 < self.overlap <= 1:
            raise PedlabError(f"the IoU must be above 0 and at most 1, not {self.overlap}")
        if self.aspect is not None and not 0 < self.aspect < inf:
            raise PedlabError(f"an aspect ratio must be a positive number, not {self.aspect}")


PLAIN_IOU = Rules(aspect=None)
"""For data that comes with no rules of its own."""
