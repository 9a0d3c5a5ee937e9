import os
import shutil
import subprocess
import sys
from pathlib import Path

import pedlab

KERNEL = """from pedlab.jit import kernel
{imports}

@kernel
def {name}():
    return {value}
"""


def test_an_edit_to_a_kernel_reaches_its_cached_caller_in_another_file(tmp_path):
    package = shutil.copytree(Path(pedlab.__file__).parent, tmp_path / "pedlab")
    caller = KERNEL.format(imports="from pedlab.inner import inner", name="outer", value="inner()")
    (package / "outer.py").write_text(caller)

    def call_with_inner(value):
        (package / "inner.py").write_text(KERNEL.format(imports="", name="inner", value=value))
        program = "from pedlab.outer import outer; print(outer(), len(outer.stats.cache_hits))"
        environment = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path / "cache")}
        command = [sys.executable, "-B", "-c", program]
        return subprocess.check_output(command, cwd=tmp_path, env=environment, text=True).split()

    assert call_with_inner(1) == ["1", "0"]
    assert call_with_inner(1) == ["1", "1"]
    assert call_with_inner(2) == ["2", "0"]
