"""Parts: the dataclasses that config and model files know by a permanent name, their kind."""

from pedlab.parts.fields import Part
from pedlab.parts.limits import (
    Count,
    Finite,
    Moderate,
    Natural,
    NonEmpty,
    NonNegative,
    Overlap,
    Positive,
    PositiveShare,
    Range,
    Shaped,
    Share,
)
from pedlab.parts.registry import build, kind_of, part_class

__all__ = [
    "Count",
    "Finite",
    "Moderate",
    "Natural",
    "NonEmpty",
    "NonNegative",
    "Overlap",
    "Part",
    "Positive",
    "PositiveShare",
    "Range",
    "Shaped",
    "Share",
    "build",
    "kind_of",
    "part_class",
]
