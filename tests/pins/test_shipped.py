import pytest

import pedlab

COLUMNS = "x", "y", "w", "h", "score", "probability"


@pytest.mark.parametrize("model", ["acf", "best", "hog"])
def test_detections(pin, detections, model):
    detector = pedlab.load_detector(model)
    pin(1e-3, default=detections(detector, COLUMNS))
    pin(1e-3, small_people=detections(detector, COLUMNS, min_height=70))


@pytest.mark.parametrize("model", ["acf", "best", "hog"])
def test_faint_detections(pin, detections, model):
    pin(1e-3, scores=detections(pedlab.load_detector(model), ["score"], most=40, min_height=50))
