import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import pedlab

KERNEL = """from pedlab.native.jit import kernel
{imports}

@kernel
def {name}(x):
    return {value}
"""
CALL = """
from pedlab.outer import outer
print(*(outer(x) for x in [{arguments}]), len(outer.stats.cache_hits))
"""


@pytest.fixture
def package(tmp_path):
    package = shutil.copytree(Path(pedlab.__file__).parent, tmp_path / "pedlab")
    caller = KERNEL.format(imports="from pedlab.inner import inner", name="outer", value="inner(x)")
    (package / "outer.py").write_text(caller)
    write_inner(package, "x + 1")
    return package


def write_inner(package, value):
    (package / "inner.py").write_text(KERNEL.format(imports="", name="inner", value=value))


def start(package, arguments="0", cache="cache"):
    return subprocess.Popen(
        [sys.executable, "-B", "-c", CALL.format(arguments=arguments)],
        cwd=package.parent,
        env=os.environ | {"NUMBA_CACHE_DIR": str(package.parent / cache)},
        stdout=subprocess.PIPE,
        text=True,
    )


def call(*arguments, **options):
    """The results, and then how many came from the cache."""
    return start(*arguments, **options).communicate()[0].split()


def test_an_edit_to_a_kernel_reaches_its_cached_caller_in_another_file(package):
    assert call(package) == ["1", "0"]
    assert call(package) == ["1", "1"]
    write_inner(package, "x + 2")
    assert call(package) == ["2", "0"]


def test_jobs_that_fill_one_cache_at_once_all_leave_their_own_code(package):
    for job in [start(package, argument) for argument in ("1", "1.5", "1j")]:
        job.communicate()
    assert call(package, "1, 1.5, 1j") == ["2", "2.5", "(1+1j)", "3"]


def test_a_cache_that_cannot_be_written_is_done_without(package):
    assert call(package, cache="pedlab/inner.py/cache") == ["1", "0"]  # not even root can make it
    assert not list(package.rglob("*.nb?"))


def test_a_cache_file_that_is_cut_short_is_replaced(package):
    call(package)
    for path in package.parent.rglob("*.nbc"):
        path.write_bytes(path.read_bytes()[:100])
    assert call(package) == ["1", "0"]
    assert call(package) == ["1", "1"]
