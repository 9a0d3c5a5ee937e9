import shutil

import pandas as pd
import pytest

import pedlab
from pedlab.datasets.pascal import read_annotation

MODULE = """
import numpy as np


class Slopes:
    def __init__(self, gain):
        self.gain = gain

    def channels(self, image):
        slopes = np.gradient(image[..., 1].astype(np.float32) / 255)
        return np.clip(self.gain * np.abs(np.dstack(slopes)), 0, 1)
"""
ROWS = """
experiments:
  slopes:
    features: {kind: "my_parts:Slopes", gain: 8}
  logistic:
    classifier: {kind: "sklearn.linear_model:RidgeClassifier", alpha: 100}
"""


def test_a_users_parts_add_rows_and_retrain_no_other(project, copy, monkeypatch):
    (copy / "my_parts.py").write_text(MODULE)
    shutil.copy(copy / "results/inria/acf/seed0/detections.csv", copy / "theirs.csv")
    rows = ROWS + "detections: {theirs: {dataset: inria, path: theirs.csv}}"
    (copy / "rows.yaml").write_text(rows)
    model = copy / "results/inria/acf/seed0/detector.h5"
    trained = model.stat().st_ino
    options = {"config": [copy / "rows.yaml"]}

    project.snakemake("acf", "--directory", copy, **options)
    table = pd.read_csv(copy / "results/inria/acf/table.csv").query("metric == 'lamr'")
    lamr = table.set_index("experiment")["measured"]
    assert set(lamr.index) == {"acf", "slopes", "logistic", "theirs"}
    assert lamr["theirs"] == lamr["acf"] and lamr.max() < 100
    assert model.stat().st_ino == trained
    ablations = pd.read_csv(copy / "results/inria/acf/ablations.csv").set_index("row")
    assert ablations.at["slopes", "parent"] == "acf"
    assert ablations.at["slopes", "difference"] == pytest.approx(
        lamr["slopes"] - lamr["acf"], abs=1e-3
    )

    (copy / "my_parts.py").write_text(MODULE.replace("[..., 1]", "[..., 0]"))
    plan = project.snakemake("acf", "--dry-run", "--directory", copy, **options)
    assert "output: results/inria/slopes/seed0/all/cascade.h5" in plan
    assert "output: results/inria/logistic" not in plan

    monkeypatch.delenv("PEDLAB_OUTSIDE_CODE", raising=False)
    with pytest.raises(pedlab.PedlabError, match="import my_parts first"):
        pedlab.load_detector(copy / "results/inria/slopes/seed0/detector.h5")


def test_own_data_needs_only_config(project, tmp_path):
    inria, own = project.root / "resources/INRIAPerson", tmp_path / "resources/shop"
    shutil.copytree(inria / "Train/pos", own)
    lines = ["image,x,y,w,h"]
    for image in sorted(own.iterdir()):
        boxes = read_annotation(inria / "Train/annotations" / f"{image.stem}.txt").boxes
        lines += [",".join([image.name, *map(str, box)]) for box in boxes]
    (own / "boxes.csv").write_text("\n".join(lines))
    # The patterns miss the annotations.
    entry = "{folder: shop, reader: {kind: csv}, train: ['*.*g'], test: ['*.*g']}"
    settings = ["dataset=shop", f"datasets={{shop: {entry}}}"]
    table = "results/shop/acf/table.csv"
    project.snakemake(table, "--directory", tmp_path, "--config", *settings)
    assert pd.read_csv(tmp_path / table).set_index("metric").at["lamr", "measured"] < 100

    (own / "boxes.csv").write_text("\n".join(lines[:-1]))
    assert "train_cascade" in project.pending("--directory", tmp_path, "--config", *settings)
    settings[1] = settings[1].replace("test: ['*.*g']", "test: ['*']")
    refusal = project.snakemake(table, "--directory", tmp_path, "--config", *settings, check=False)
    assert "boxes.csv, where a change would go unnoticed" in refusal


def test_a_real_target_without_data_fetches_inria_and_goes_on(project, tmp_path):
    """The archive is placed by hand, so nothing is asked of the network."""
    root = tmp_path / "INRIAPerson"
    box = 'Bounding box for object 1 "PASperson" (Xmin, Ymin) - (Xmax, Ymax) : (0, 0) - (41, 100)\n'
    files = {f"Train/neg/{number}.png": "" for number in range(1218)}
    for split, scenes, people in (("Train", 614, 1237), ("Test", 288, 589)):
        for number in range(scenes):
            count = len(range(number, people, scenes))
            files[f"{split}/pos/{number}.png"] = ""
            header = f"Objects with ground truth : {count}\n"
            files[f"{split}/annotations/{number}.txt"] = header + count * box
    for name, text in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text)
    shutil.make_archive(tmp_path / "resources/INRIAPerson", "tar", tmp_path, root.name)

    target = ["results/inria/acf/seed0/holdout.json", "--directory", tmp_path]
    assert "download_dataset" in project.snakemake(*target)
    assert (tmp_path / target[0]).exists()
    assert "Nothing to be done" in project.snakemake(*target)
