from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from pedlab.core.rules import PLAIN_IOU, Rules
from pedlab.core.scenes import Scene
from pedlab.evaluation.error_kinds import FALSE_KINDS, MISS_KINDS
from pedlab.evaluation.errors import Errors
from pedlab.evaluation.matching import match
from pedlab.evaluation.miss_rate import lamr

PERSON, LEFT, RIGHT = [100, 100, 82, 200], [400, 100, 82, 200], [490, 100, 82, 200]
FALSE = {
    "duplicate": [104, 104, 82, 200],
    "merged": [400, 100, 172, 200],
    "part": [120, 210, 37, 90],
    "misplaced": [140, 120, 82, 200],
    "background": [700, 300, 82, 200],
}
MISSED = {
    "border": [918, 100, 82, 200],
    "occluded": [70, 60, 82, 200],
    "small": [700, 100, 20, 50],
    "plain": [700, 100, 82, 200],
}
both_rules = pytest.mark.parametrize("rules", [Rules(), PLAIN_IOU], ids=["reshaped", "plain"])


def street(name, people=(PERSON, LEFT, RIGHT), **fields):
    return Scene(
        name, list, name, np.array(people, float).reshape(-1, 4), size=(1000, 600), **fields
    )


def table(rows):
    return pd.DataFrame(rows, columns=["image", *"xywh", "score"])


def streets(count=30):
    """Everybody is found, at scores spread over 0..1."""
    scenes = [street(str(number)) for number in range(count)]
    scores = iter(np.random.default_rng(0).random(3 * count))
    return scenes, [[scene.name, *box, next(scores)] for scene in scenes for box in scene.people]


def sort(scenes, rows, rules=PLAIN_IOU):
    return Errors.of(scenes, table(rows), match(scenes, table(rows), rules))


def counts(errors):
    return {name: kind.count for name, kind in errors.kinds.items() if kind.count}


@both_rules
@pytest.mark.parametrize("kind", FALSE_KINDS)
def test_a_planted_false_positive_is_counted_as_its_kind(kind, rules):
    scenes, rows = streets()
    assert counts(sort(scenes, [*rows, ["3", *FALSE[kind], -1]], rules)) == {kind: 1}


@both_rules
@pytest.mark.parametrize("kind", MISS_KINDS)
def test_a_planted_miss_is_counted_as_its_kind(kind, rules):
    scenes, rows = streets()
    scenes[3] = street("3", [PERSON, LEFT, RIGHT, MISSED[kind]])
    errors = sort(scenes, rows, rules)
    assert counts(errors) == {kind: 1}
    assert errors.kinds[kind].lamr_gain.value == pytest.approx(1 / 91)
    for bands in errors.bands.values():
        assert (sum(b.people for b in bands), sum(b.missed for b in bands)) == (91, 1)


def test_a_box_on_a_far_person_is_no_part_of_a_near_one():
    scenes = [street("a", [[100, 100, 160, 400], [120, 120, 40, 100]])]
    assert sort(scenes, [["a", 135, 120, 40, 100, 1]]).kinds["misplaced"].count == 1


def test_annotated_visibility_outranks_the_estimate():
    scenes = [street("a", [PERSON, LEFT], visibility=np.array([0.5, 1])), street("b", [])]
    errors = sort(scenes, [])
    assert counts(errors) == {"occluded": 1, "plain": 1}
    assert not errors.people.visibility_is_estimated


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("kind", [*FALSE_KINDS, *MISS_KINDS])
def test_a_gain_is_what_mending_the_detections_really_wins(kind, seed):
    random = np.random.default_rng(seed)
    scenes, rows = streets(60)
    mends = {"merged": [LEFT, RIGHT], "misplaced": [PERSON]}
    mended = [*rows]
    for number in range(60):
        image = str(number)
        for name, box in FALSE.items():
            if random.random() < 0.15:
                score = random.random() * (rows[3 * number][-1] if name == "duplicate" else 1)
                rows.append([image, *box, score])
                boxes = mends.get(name, []) if name == kind else [box]
                mended += [[image, *each, score] for each in boxes]
        if random.random() < 0.3:
            name = MISS_KINDS[random.integers(4)]
            scenes[number] = street(image, [PERSON, LEFT, RIGHT, MISSED[name]])
            mended += [[image, *MISSED[name], 2]] * (name == kind)
    if kind in mends:  # of two boxes on one person, the better one stays
        exact = table(mended).sort_values("score").drop_duplicates(["image", *"xywh"], keep="last")
        mended = exact.to_numpy().tolist()
    before, after = (lamr(match(scenes, table(each), PLAIN_IOU)) for each in (rows, mended))
    gain = sort(scenes, rows).kinds[kind].lamr_gain
    assert gain.value == pytest.approx(before - after, abs=1e-12)
    assert gain.interval[0] <= gain.value <= gain.interval[1]


def test_errors_past_one_false_positive_an_image_are_counted_apart():
    scenes = [street("a", [PERSON, LEFT])]
    boxes = [PERSON, FALSE["background"], FALSE["background"], LEFT]
    kinds = sort(scenes, [["a", *box, -rank] for rank, box in enumerate(boxes)]).kinds
    assert (kinds["background"].count, kinds["background"].count_at_1_fppi) == (2, 1)
    assert (kinds["plain"].count, kinds["plain"].count_at_1_fppi) == (0, 1)


def test_an_unlabelled_person_is_told_from_other_background():
    scenes, rows = streets()
    scenes[5] = replace(scenes[5], people=scenes[5].people[1:])
    rows[15][-1] = 0.8
    rows += [
        ["6", 700, 300, 200, 50, 2],
        ["7", 700, 300, 8, 20, 2],
        ["8", *FALSE["background"], -1],
    ]
    errors = sort(scenes, rows)
    assert errors.false.boxes[errors.unlabelled].tolist() == [PERSON]


def test_padded_boxes_show_in_the_height_ratio():
    scenes, rows = streets()
    padded = [[image, x, y - 30, w, 1.3 * h, score] for image, x, y, w, h, score in rows]
    assert sort(scenes, padded).height_ratio == pytest.approx(1.3)
