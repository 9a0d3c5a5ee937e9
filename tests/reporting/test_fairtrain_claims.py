from types import SimpleNamespace

import numpy as np
import pytest

from pedlab.evaluation.bootstrap import Estimate
from pedlab.papers.fairtrain.claims import RangeClaim, claims_of_seed, lamr_claims
from pedlab.reporting.claims import Claim, claims_over_seeds


def between(low, high):
    return Estimate((low + high) / 2, np.linspace(low, high, 1000))


@pytest.mark.parametrize(
    ("low", "high", "verdict"),
    [(1.1, 1.9, "holds"), (0.5, 1.5, "inconclusive"), (0, 3, "inconclusive"), (2.1, 3, "fails")],
)
def test_a_range_claim_needs_its_whole_interval_on_one_side(low, high, verdict):
    assert RangeClaim("", "", between(low, high), within=(1, 2)).verdict == verdict


@pytest.mark.parametrize(("change", "verdict"), [(-0.01, "holds"), (0.01, "fails")])
def test_claims_are_paired_and_need_all_their_rows(change, verdict):
    lamrs = {"run1": between(0.3, 0.5), "run4": between(0.3 + change, 0.5 + change)}
    (claim,) = lamr_claims(lamrs, {"run1": 46, "run4": 40})
    assert (claim.statement, claim.verdict, claim.paper) == ("EM helps AdaBoost", verdict, 6)
    assert claim.estimate.value == pytest.approx(-change)


@pytest.mark.parametrize(("gains", "verdict"), [((4, 5, 6), "holds"), ((1, 5, 9), "inconclusive")])
def test_a_verdict_allows_for_the_spread_of_the_seeds(gains, verdict):
    by_seed = [[Claim("It helps", "gain", between(gain - 0.5, gain + 0.5))] for gain in gains]
    by_seed[0].append(Claim("So does this", "gain", between(1, 2)))
    repeated, single = claims_over_seeds(by_seed)
    assert (repeated.estimate.value, repeated.effect, repeated.verdict) == (5, "gain", verdict)
    assert (single.effect, single.verdict) == ("gain (one seed)", "holds")


@pytest.mark.parametrize(("weighed", "verdict"), [(0.49, "holds"), (0.51, "fails")])
def test_weights_must_win_back_half_of_what_the_noise_cost(weighed, verdict):
    scored = {
        row: {"0": SimpleNamespace(estimate=between(lamr - 0.1, lamr + 0.1))}
        for row, lamr in {"run4": 0.4, "noisy": 0.6, "out_of_bag": weighed}.items()
    }
    harm, repair = claims_of_seed("0", scored, {}, {}, {}, {}, {})
    assert (harm.verdict, repair.verdict) == ("holds", verdict)


def test_a_later_seed_passes_over_rows_that_keep_to_the_first():
    both = {seed: SimpleNamespace(estimate=between(0.2, 0.4)) for seed in "01"}
    first = {"0": both["0"]}
    scored = {"run1": both, "run4": both, "uniform": first}
    curves, survivors = {"run6_lamr": both, "run8_lamr": first}, {"run11_recall": first}
    claims = claims_of_seed("1", scored, curves, survivors, {}, {}, {})
    assert [claim.statement for claim in claims] == ["EM helps AdaBoost"]
