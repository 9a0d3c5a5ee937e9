from threading import Event

import pytest

from pedlab.core.parallel import prompt_map


@pytest.mark.parametrize("threads", [1, 2, 5])
@pytest.mark.parametrize("count", [0, 1, 300])
def test_results_come_in_order(threads, count):
    assert list(prompt_map(str, range(count), threads)) == [*map(str, range(count))]


def test_no_result_waits_for_a_later_item():
    seen = Event()

    def items():
        yield 1
        yield seen.wait(60)

    results = prompt_map(str, items(), 3)
    assert next(results) == "1"
    seen.set()
    assert list(results) == ["True"]


def test_results_before_a_failure_are_kept():
    kept = []
    with pytest.raises(ZeroDivisionError):
        kept.extend(prompt_map(str, (6 // n for n in (3, 2, 1, 0, 1)), 3))
    assert kept == ["2", "3", "6"]
