import os
import sys
from functools import partial
from subprocess import Popen, check_output

import numba

from pedlab.commands import startup
from pedlab.commands.startup import announcing_compilation


def test_compiling_is_announced_once_and_only_when_it_happens():
    double, first, second = numba.njit(lambda number: 2 * number), [], []
    with announcing_compilation(first.append):
        double(1), double(1.0)
    with announcing_compilation(second.append):
        double(1)
    assert (len(first), second) == (1, [])


def test_the_second_process_compiles_all_that_the_review_needs(tmp_path):
    """It leaves in the cache whatever `detect` would compile after the scan."""
    program = """
import pedlab, numpy
from pedlab.commands.startup import announcing_compilation
from pedlab.datasets.synthetic_streets import draw_street
from pedlab.features import Pyramid
detector = pedlab.load_detector()
image, people = draw_street(numpy.random.default_rng(0), people=2)
with announcing_compilation(print):
    print(len(detector.decide(Pyramid(image, detector.features), people, numpy.zeros(2))[0]))
"""
    run = partial(check_output, env=os.environ | {"NUMBA_CACHE_DIR": str(tmp_path)}, text=True)
    run([sys.executable, "-m", "pedlab.commands.compile_review", "best"])
    assert run([sys.executable, "-c", program]) == "2\n"


def test_the_second_process_starts_only_to_compile_and_is_not_left_behind(monkeypatch):
    started = []

    def start(command, **streams):
        started.append(Popen([sys.executable, "-c", "import time; time.sleep(60)"], **streams))
        return started[-1]

    monkeypatch.setattr(startup, "Popen", start)
    double = numba.njit(lambda number: 2 * number)
    for _ in range(2):
        with announcing_compilation([].append, "best"):
            double(1), double(1.0)
    assert len(started) == 1 and started[0].returncode not in (None, 0)
