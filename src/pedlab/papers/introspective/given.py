"""The paper's question for a detector that was run elsewhere, such as a network."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from pedlab.calibration.calibration_set import CalibrationSet
from pedlab.evaluation.matching import Matches
from pedlab.evaluation.probabilities import are_probabilities
from pedlab.papers.introspective.rows import Row
from pedlab.reporting.cells import label


def given_rows(name: str, matches: Matches) -> Iterator[Row]:
    """Its own probabilities, if it has any, then Platt and isotonic.

    Only its test detections are known, so each fold of them is corrected by a fit to the rest.
    """
    own = matches.score if matches.probability is None else matches.probability
    corrected = {"none": replace(matches, probability=own)} if are_probabilities(own) else {}
    unused_heights, extremes = np.ones(len(own)), (matches.score.min(), matches.score.max())
    examples = CalibrationSet(matches, unused_heights, extremes)
    for way in ("platt", "isotonic"):
        corrected[f"crossfitted_{way}"] = examples.cross_validate(way)
    return (Row(name, way, label(name), each, variant=True) for way, each in corrected.items())
