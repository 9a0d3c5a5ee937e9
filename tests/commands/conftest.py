import sys
from types import SimpleNamespace

import pytest

from pedlab.cli import main


@pytest.fixture
def command(monkeypatch, capsys, tmp_path):
    """Run `pedlab` in an empty folder."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["pedlab", *map(str, arguments)])
        with pytest.raises(SystemExit) as stop:
            main()
        return SimpleNamespace(status=stop.value.code, **capsys.readouterr()._asdict())

    return run
