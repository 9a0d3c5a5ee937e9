"""Results copied from another machine: no `.snakemake/`, and dates that mean nothing."""

import os
import shutil

import pytest

SEED = "results/inria/acf/seed0"


def test_fresh_results_rerun_nothing_even_with_the_data_elsewhere(project, copy):
    (copy / "resources").rename(copy / "moved")
    assert "Nothing to be done" in project.snakemake(
        "acf", "--directory", copy, "--config", "data=moved"
    )


@pytest.mark.parametrize(
    ("file", "old", "new", "first", "reason"),
    [
        ("small.yaml", "trees: 16", "trees: 17", "train_cascade", "a change in cascade"),
        (
            "src/pedlab/features/colour.py",
            "88 / 270",
            "89 / 270",
            "train_cascade",
            "change in code",
        ),
    ],
)
def test_other_settings_or_code_rerun_and_say_why(project, copy, file, old, new, first, reason):
    with project.edited(file, old, new):
        plan = project.snakemake("acf", "--dry-run", "--directory", copy)
    assert project.rules_in(plan) - {"choose_holdout"} == project.chain_from(first)
    assert reason in plan
    assert project.pending("--directory", copy) == set(), "undoing the edit makes them fresh again"


def test_a_table_is_stale_once_a_seed_is_dropped_or_added(project, copy):
    assert "tabulate_experiments" in project.pending("--directory", copy, "--config", "seeds=[1]")


@pytest.mark.parametrize(("part", "first"), [("Train", "check_scenes"), ("Test", "detect_people")])
def test_a_replaced_image_reruns_what_read_it(project, copy, part, first):
    one, another, *_ = sorted((copy / "resources/INRIAPerson" / part / "pos").iterdir())
    shutil.copy2(another, one)
    assert project.pending("--directory", copy) == {"check_scenes", *project.chain_from(first)}


def test_a_damaged_byte_is_noticed_even_after_the_file_was_found_whole(project, copy):
    assert project.pending("--directory", copy) == set()
    model = copy / SEED / "detector.h5"
    content, status = bytearray(model.read_bytes()), model.stat()
    content[len(content) // 2] ^= 1
    model.write_bytes(content)
    os.utime(model, ns=(status.st_atime_ns, status.st_mtime_ns))
    assert project.pending("--directory", copy) == project.chain_from("calibrate_experiment")


@pytest.mark.parametrize("damage", [os.unlink, lambda path: os.truncate(path, 100)])
def test_a_result_without_a_whole_record_reruns(project, copy, damage):
    damage(copy / SEED / "detections.csv.provenance.json")
    assert project.pending("--directory", copy) == project.chain_from("detect_people")


def test_large_files_may_stay_behind_if_their_records_come(project, copy):
    for path in copy.glob(f"{SEED}/*/*.h5"):
        path.unlink()
    assert project.pending("--directory", copy) == set()
    with project.edited("small.yaml", "trees: 16", "trees: 17"):
        assert project.pending("--directory", copy) == project.chain_from("train_cascade")
    (copy / SEED / "all/cascade.h5.provenance.json").unlink()
    assert project.pending("--directory", copy) == project.chain_from("train_cascade")
