import pytest

import pedlab

COLUMNS = "x", "y", "w", "h", "score", "probability"


@pytest.mark.parametrize("model", ["acf", "best", "hog"])
def test_detections(pin, detections, model):
    detector = pedlab.load_detector(model)
    pin(1e-3, default=detections(detector, COLUMNS))
    pin(1e-3, small_people=detections(detector, COLUMNS, min_height=70))
