import numpy as np
import pytest

from pedlab.evaluation.bootstrap import Estimate
from pedlab.reporting.claims import Claim, claims_table
from pedlab.reporting.tables import lay_out

NOISE = np.random.default_rng(0).normal(size=1000)


@pytest.mark.parametrize(
    ("effect", "verdict"),
    [
        (3, "holds"),
        (1, "inconclusive"),
        (-1, "inconclusive"),
        (-3, "fails"),
        (np.nan, "inconclusive"),
    ],
)
def test_a_verdict_needs_an_interval_clear_of_zero(effect, verdict):
    assert Claim("", "", Estimate(effect, effect + NOISE)).verdict == verdict


def test_pairing_reveals_a_small_steady_gain():
    before, after = Estimate(0.3, 0.3 + NOISE), Estimate(0.29, 0.29 + NOISE)
    table = claims_table(
        [Claim("It helps", "LAMR saved", before - after, 2, 100)], "synthetic data"
    )
    (row,) = table.to_dict("records")
    assert (row["verdict"], row["paper"]) == ("holds", 2)
    assert [row["measured"], row["low"], row["high"]] == pytest.approx([1, 1, 1])
    assert lay_out(table).panels[0].rows[1][:5] == ("It helps", "LAMR saved", "holds", "2", "1.00")
