import numba

from pedlab.commands.startup import announcing_compilation


def test_compiling_is_announced_once_and_only_when_it_happens():
    double, first, second = numba.njit(lambda number: 2 * number), [], []
    with announcing_compilation(first.append):
        double(1), double(1.0)
    with announcing_compilation(second.append):
        double(1)
    assert (len(first), second) == (1, [])
