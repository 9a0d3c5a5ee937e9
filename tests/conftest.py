import os
from pathlib import Path

import pytest


@pytest.fixture(scope="session")
def shared():
    """A folder of real data and reference results, which the project may not redistribute."""
    if not os.environ.get("PEDLAB_SHARED"):
        pytest.skip("needs real data: set PEDLAB_SHARED")
    return Path(os.environ["PEDLAB_SHARED"]).resolve()


@pytest.fixture(scope="session")
def tiny_inria(tmp_path_factory):
    """A small synthetic INRIAPerson folder. Copy it before changing it."""
    from pedlab.datasets.synthetic import write_demo

    folder = tmp_path_factory.mktemp("tiny")
    return write_demo(folder, train_scenes=3, negatives=2, test_scenes=4, cropped_scenes=2)
