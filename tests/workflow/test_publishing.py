import json
import shutil

import pytest


@pytest.fixture
def published(project):
    folder = project.root / "results/published"
    yield folder
    shutil.rmtree(folder, ignore_errors=True)


def test_finished_results_are_published_with_their_provenance(project, published):
    project.snakemake("publish")
    table = (published / "acf/table.csv").read_text()
    assert table == (project.root / "results/inria/acf/table.csv").read_text()
    assert "6 of 288 test scenes" in table
    assert (published / "acf/miss_rate.png").exists()
    provenance = json.loads((published / "acf/provenance.json").read_text())
    assert provenance["data"].keys() == {"train", "test"} and "table.csv" in provenance["files"]
    assert not list(published.rglob("*.h5"))


def test_figures_of_data_set_images_are_skipped(project, published):
    record = "results/inria/acf/reliability.png.provenance.json"
    with project.edited(record, '"facts": {', '"facts": {"shows_images": true'):
        project.snakemake("publish")
    assert [path.name for path in published.rglob("*.png")] == ["miss_rate.png"]


@pytest.mark.parametrize(
    ("file", "old", "new", "reason"),
    [
        ("src/pedlab/features/colour.py", "88 / 270", "89 / 270", "a change in code"),
        ("small.yaml", "trees: 16", "trees: 17", "a change in cascade"),
        ("small.yaml", "seeds: [0]", "seeds: [0, 1]", "a change in its inputs"),
        (
            "results/inria/acf/seed0/detections.csv",
            ".",
            "0.",
            "detections.csv is stale: it has been edited",
        ),
        ("resources/INRIAPerson/Test/annotations/*", "PASCAL", "Pascal", "a change in files"),
        (
            "results/inria/test.json.provenance.json",
            '"synthetic": false',
            '"synthetic": true',
            "synthetic",
        ),
    ],
)
def test_unfit_results_are_refused(project, published, file, old, new, reason):
    with project.edited(min(project.root.glob(file)), old, new):
        output = project.snakemake("publish", check=False)
    assert reason in output
    assert "train_cascade" not in output
    assert not published.exists()


def test_results_are_published_without_naming_their_data_again(project, published):
    project.snakemake("publish", "--config", "data=elsewhere")
    assert (published / "acf/table.csv").exists()


def test_scaled_down_results_are_refused(project, published):
    project.snakemake("results/inria-scale0.5/acf/table.csv")
    assert (
        "scaled down to 0.5" in (project.root / "results/inria-scale0.5/acf/table.csv").read_text()
    )
    assert "scaled down" in project.snakemake("publish", "--config", "scale=0.5", check=False)
    assert not published.exists()


def test_without_a_real_result_nothing_is_published_or_trained(project, tmp_path):
    output = project.snakemake("publish", "--directory", str(tmp_path), check=False)
    assert "no finished result" in output
    assert not list(tmp_path.rglob("*.h5"))


def test_part_of_a_target_does_not_replace_the_whole(project, published):
    (published / "acf").mkdir(parents=True)
    (published / "acf/other.png").touch()
    assert "lacks other.png" in project.snakemake("publish", check=False)
    assert [path.name for path in published.rglob("*.*")] == ["other.png"]
