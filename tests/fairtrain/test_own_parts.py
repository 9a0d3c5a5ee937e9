import sys

import numpy as np

import pedlab
from pedlab.learners.plugin import PluginModel
from pedlab.storage import save


class Slopes:
    def channels(self, image):
        return np.abs(np.dstack(np.gradient(image[..., 1] / 255)))


def test_a_row_takes_a_users_features_and_classifiers(dataset, tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "own_parts", sys.modules[__name__])
    bayes = {"kind": "sklearn.naive_bayes:GaussianNB"}
    edges = {"kind": "edges", "height": 128, "width": 64}
    em = {"kind": "em", "learner": bayes, "objective": {"kind": "recall"}, "iterations": 100}
    row = {"features": "own", "optimiser": "own", "learner": "own", "rejectors": 1}
    changes = {
        "features": {"own": {"kind": "joined", "parts": [{"kind": "own_parts:Slopes"}, edges]}},
        "pools": {"paper": {"selection": {"negatives": 15000, "near_copies": 100}}},
        "optimisers": {"own": em},
        "learners": {"own": {"kind": "sklearn.linear_model:RidgeClassifier", "alpha": 10}},
        "rows": {"own": row},
    }
    monkeypatch.setenv("PEDLAB_OUTSIDE_CODE", "1")
    config = {"scale": 0.03, "fairtrain": changes}
    detector = pedlab.train(dataset, "fairtrain/own", config=config, threads=1)
    assert isinstance(detector.classifier.final, PluginModel)
    assert detector.classifier.final.features_used == 2 * 32 * 16

    save(detector, tmp_path / "own.h5")
    image = dataset.test[0].read()
    found, again = (
        each.detect(image) for each in (detector, pedlab.load_detector(tmp_path / "own.h5"))
    )
    assert len(found) > 0
    np.testing.assert_array_equal(found.score, again.score)
