import subprocess
import sys
from importlib import import_module
from pkgutil import walk_packages
from types import ModuleType

import pytest

import pedlab

PACKAGES = [each.name for each in walk_packages(pedlab.__path__, "pedlab.") if each.ispkg]


@pytest.mark.parametrize("name", PACKAGES)
def test_every_exported_name_is_there_and_is_no_modules_name(name):
    package = import_module(name)
    modules = {each.name for each in walk_packages(package.__path__)}
    for export in getattr(package, "__all__", ()):
        assert export in dir(package) and export not in modules
        assert not isinstance(getattr(package, export), ModuleType)
    assert not hasattr(package, "abacus")


def test_importing_a_package_loads_none_of_its_exports():
    program = "import sys, pedlab.features; sys.exit('numpy' in sys.modules)"
    subprocess.run([sys.executable, "-c", program], check=True)
