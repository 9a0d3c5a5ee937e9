"""Each benchmark's rules and set-ups, as its own code has them."""

from dataclasses import replace
from math import inf

from pedlab.core.rules import ROUNDED_FPPI, Rules
from pedlab.datasets.setups import Benchmark, Setup

RESHAPED = Benchmark(rules=Rules())
"""INRIA and PETS, as Dollár et al. 2012 score them."""

_REASONABLE = Setup(heights=(50, inf), visibility=(0.65, inf))
_ALL = Setup(heights=(20, inf), visibility=(0.2, inf))
_UNHIDDEN = Setup(heights=(50, inf), visibility=(inf, inf))

CALTECH = Benchmark(
    rules=Rules(),
    tallest_counts=False,
    setups={
        "Reasonable": _REASONABLE,
        "All": _ALL,
        "Scale=large": replace(_UNHIDDEN, heights=(100, inf)),
        "Scale=near": replace(_UNHIDDEN, heights=(80, inf)),
        "Scale=medium": replace(_UNHIDDEN, heights=(30, 80)),
        "Scale=far": replace(_UNHIDDEN, heights=(20, 30)),
        "Occ=none": _UNHIDDEN,
        "Occ=partial": replace(_UNHIDDEN, visibility=(0.65, 1)),
        "Occ=heavy": replace(_UNHIDDEN, visibility=(0.2, 0.65)),
        "Ar=all": _UNHIDDEN,
        "Ar=typical": replace(_UNHIDDEN, typical_shape=True),
        "Ar=atypical": replace(_UNHIDDEN, typical_shape=False),
        **{f"Overlap={n}": replace(_REASONABLE, overlap=n / 100) for n in (25, 50, 75)},
        **{f"Expand={n}": replace(_REASONABLE, expansion=n / 100) for n in (100, 125, 150)},
    },
)
"""Dollár et al. 2012."""

CALTECH_NEW = replace(CALTECH, tallest_counts=True)
"""Zhang et al. 2016."""

_ROUNDED = Rules(aspect=None, fppi=ROUNDED_FPPI, max_detections=1000)

CITYPERSONS = Benchmark(
    rules=_ROUNDED,
    setups={
        "Reasonable": _REASONABLE,
        "Reasonable_small": replace(_REASONABLE, heights=(50, 75)),
        "Reasonable_occ=heavy": replace(_REASONABLE, visibility=(0.2, 0.65)),
        "All": _ALL,
    },
)
"""Zhang, Benenson and Schiele 2017."""

_KAIST = Setup(heights=(55, inf), visibility=(0.5, inf), expansion=inf)

KAIST = Benchmark(
    rules=_ROUNDED,
    setups={
        "Reasonable": _KAIST,
        "Day": replace(_KAIST, videos=("set06", "set07", "set08")),
        "Night": replace(_KAIST, videos=("set09", "set10", "set11")),
    },
)
"""Hwang et al. 2015."""

CROWDHUMAN = Benchmark(
    rules=Rules(
        aspect=None, fppi=ROUNDED_FPPI, strict=True, clip=True, read_above=True, trapezoid_ap=True
    )
)
"""Shao et al. 2018."""
