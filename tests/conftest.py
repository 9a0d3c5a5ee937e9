import os
from pathlib import Path

import pytest


@pytest.fixture(scope="session")
def shared():
    """A folder of real data and reference results, which the project may not redistribute."""
    if not os.environ.get("PEDLAB_SHARED"):
        pytest.skip("needs real data: set PEDLAB_SHARED")
    return Path(os.environ["PEDLAB_SHARED"]).resolve()
