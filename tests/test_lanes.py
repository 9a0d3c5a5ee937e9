import numba
import numpy as np
import pytest

from pedlab.native.fft import inverse_fft, places
from pedlab.native.lane_math import exp2
from pedlab.native.lanes import LANES, load, store


@pytest.mark.parametrize("length", [2, 4, 8, 64, 128])
def test_each_lane_gets_numpys_transform(length):
    before = np.random.default_rng(0).standard_normal((3 + length + 1, 2, LANES), np.float32)
    after = before.copy()
    inverse_fft(after.ravel(), 3, length)
    signals, found = (each[3:-1, 0] + 1j * each[3:-1, 1] for each in (before, after))
    expected = np.fft.ifft(signals.astype(complex), axis=0, norm="forward")
    np.testing.assert_allclose(found[places(length)], expected, atol=2e-5)
    assert np.array_equal(after[[0, 1, 2, -1]], before[[0, 1, 2, -1]])


def test_powers_of_two_are_right_to_a_bit_or_two():
    @numba.njit
    def raise_two(values):
        for start in range(0, len(values), LANES):
            store(values, start, exp2(load(values, start)))

    exponents = np.append(np.linspace(-150, 20, 100 * LANES - 1, dtype="f"), np.float32(-1e30))
    expected = np.exp2(np.maximum(exponents, -100).astype(float))
    raise_two(exponents)
    np.testing.assert_allclose(exponents, expected, rtol=2e-7)
