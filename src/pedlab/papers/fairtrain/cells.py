import numpy as np

from pedlab.evaluation.bootstrap import Estimate
from pedlab.evaluation.measured import Measured
from pedlab.reporting.tables import result

NOTHING = Estimate(np.nan, np.empty(0))


def cell(outcome: Measured | str, paper: float | None, scale: float = 1) -> dict[str, object]:
    """A row's note and result columns. A text outcome is the reason why it was not run."""
    if isinstance(outcome, str):
        return {"note": f"not run: {outcome}"} | result(NOTHING, "", paper)
    return {"note": ""} | result(outcome.estimate, outcome.caveat, paper, scale)
