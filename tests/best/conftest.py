import numpy as np
import pytest

from pedlab.datasets.inria import Inria
from pedlab.datasets.synthetic import write_demo
from pedlab.detection.detector import Detector
from pedlab.detection.nms import GreedyNms
from pedlab.features.acf import Acf
from pedlab.features.pooled import PooledChannels
from pedlab.learners.adaboost import RealAdaBoost
from pedlab.learners.logitboost import LogitBoost
from pedlab.training.collages import Collages
from pedlab.training.look_training import LookTraining
from pedlab.training.mining import Mining
from pedlab.training.reviewing import Reviewing
from pedlab.training.sampling import Windows, random_boxes, sample_negatives, sample_positives


@pytest.fixture(scope="package")
def streets(tmp_path_factory):
    folder = tmp_path_factory.mktemp("streets")
    sizes = {"train_scenes": 12, "negatives": 4, "test_scenes": 8, "cropped_scenes": 8}
    return Inria().read(write_demo(folder, **sizes))


@pytest.fixture(scope="package")
def cascade(streets):
    rng, features, scenes = np.random.default_rng(0), Acf(64, 32, 50, 8), streets.train
    negatives = sample_negatives(scenes, features, random_boxes(50), 400, 50, rng)
    windows = Windows(sample_positives(scenes, features), negatives)
    mining = Mining(LogitBoost(48), (16,), 200, 25, 600, 0, 0.0, 0.02)
    classifier, _ = mining.train(windows, scenes, features, GreedyNms(), rng)
    return Detector(features, classifier, GreedyNms(0.75))


@pytest.fixture(scope="package")
def reviewing():
    learner, bands = RealAdaBoost(96, 3, 0.01), ((0, 0.5), (0, 1))
    coarse = LookTraining(PooledChannels(64, 32, 48), learner, 0.025, 0.07, 400, 600)
    fine = LookTraining(PooledChannels(), learner, 0.013, 0.045, 400, 600, bands)
    return Reviewing(Collages(8), coarse, fine, (0.2,), 0.5, 0.3, 0.3, 12)


@pytest.fixture(scope="package")
def review(reviewing, cascade, streets):
    return reviewing.train(cascade, streets.train, np.random.default_rng(0))
