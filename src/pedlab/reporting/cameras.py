"""The table of ways to train for a camera."""

from collections.abc import Mapping, Sequence

import pandas as pd

from pedlab.evaluation.bootstrap import Estimate, mean
from pedlab.reporting.seeds import over_seeds
from pedlab.reporting.tables import result


def cameras_table(
    lamrs: Mapping[str, Mapping[str, Sequence[Estimate]]], about: Mapping[str, str], caveat: str
) -> pd.DataFrame:
    """From LAMRs by row, by camera and by seed, to their means over seeds, in percent."""
    rows = []
    for row, cameras in lamrs.items():
        means = [mean(of_a_seed) for of_a_seed in zip(*cameras.values(), strict=True)]
        rows += [
            {"row": row, "about": about[row], "camera": camera}
            | result(over_seeds(seeds), caveat, scale=100)
            for camera, seeds in {**cameras, "Mean": means}.items()
        ]
    return pd.DataFrame(rows)
