import shutil

import numpy as np
import pandas as pd
import pytest
import yaml

import pedlab
from pedlab.recipes.scored import Scored
from pedlab.storage import load, save

TINY_FAIRTRAIN = """
runs: [1]
fairtrain:
  pools: {paper: {selection: {negatives: 400, near_copies: 2}}}
  cascades: {baseline: {learner: {trees: 16}, training_size: 300, rounds: 1}}
  rows: {run1: {validation_size: 200}}
"""
ROW = "results/inria/fairtrain/run1/seed{}"
TABLE = "results/inria/fairtrain/table1.csv"
DETECTIONS = ["results/inria/acf/seed0/detections.csv", f"{ROW.format(0)}/detections.csv"]


def run(project, folder, targets, *settings):
    for name in ("resources", "results"):
        shutil.copytree(project.root / name, folder / name)
    (folder / DETECTIONS[0]).unlink()
    (folder / "tiny.yaml").write_text(TINY_FAIRTRAIN)
    options = [folder / "tiny.yaml", "--config", *settings]
    return project.snakemake(*targets, "--directory", folder, config=options)


def inference(shard, shards):
    return f"results/inria/introspective/seed0/adaboost/{shard}of{shards}/detections.csv"


@pytest.fixture(scope="module")
def whole(project, tmp_path_factory):
    """Two seeds, in one shard."""
    folder = tmp_path_factory.mktemp("whole")
    run(project, folder, [TABLE, DETECTIONS[0], inference(1, 1)], "seeds=[0,1]")
    return folder


def test_several_shards_give_the_same_models_and_metrics_as_one(project, whole, tmp_path):
    inferences = [inference(1, 2), inference(2, 2)]
    lamr = f"{ROW.format(0)}/scored.h5"
    log = run(project, tmp_path, [DETECTIONS[0], lamr, *inferences], "shards=2")
    assert log.count("rule extract_negatives:") == 2 and log.count("rule detect_people:") == 4
    for file in (f"{ROW.format(0)}/detector.h5", lamr):
        assert (tmp_path / file).read_bytes() == (whole / file).read_bytes()
    for file in DETECTIONS:
        assert len(pd.read_csv(whole / file))
        assert (tmp_path / file).read_bytes() == (whole / file).read_bytes()
    joined = pd.concat(pd.read_csv(tmp_path / file) for file in inferences)
    pd.testing.assert_frame_equal(
        joined.reset_index(drop=True), pd.read_csv(whole / inference(1, 1))
    )

    assert not list(tmp_path.rglob("negatives-*.h5"))
    options = [tmp_path / "tiny.yaml", "--config", "shards=2"]
    assert "Nothing to be done" in project.snakemake(lamr, "--directory", tmp_path, config=options)


def test_a_table_gives_the_mean_and_range_of_its_seeds(whole):
    lamrs = [100 * load(whole / ROW.format(n) / "scored.h5", Scored).estimate.value for n in (0, 1)]
    assert lamrs[0] != lamrs[1]
    row = pd.read_csv(whole / TABLE).iloc[0]
    shown = row[["seeds", "seed_low", "measured", "seed_high"]].tolist()
    assert shown == pytest.approx([2, min(lamrs), np.mean(lamrs), max(lamrs)], rel=1e-5)


def test_the_library_trains_the_workflows_row(whole, tmp_path):
    config = yaml.safe_load(TINY_FAIRTRAIN)
    detector = pedlab.train(
        whole / "resources/INRIAPerson", "fairtrain/run1", seed=1, config=config
    )
    save(detector, tmp_path / "row.h5")
    assert (tmp_path / "row.h5").read_bytes() == (
        whole / ROW.format(1) / "detector.h5"
    ).read_bytes()
