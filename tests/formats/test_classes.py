import numpy as np
import pytest

from pedlab.formats.classes import NoSuchClass, person_classes

STRAY = ["<b>{}</b>", "{}<br/>", "{}&nbsp;", "&lt;i&gt;{}", "\ufeff{}", "{}\u200b", "\x00{}\x1a"]


def is_person(labels, wanted):
    people = person_classes({label: label for label in labels}, wanted)
    return np.array([label in people for label in labels])


@pytest.mark.parametrize("stray", [*STRAY, "<{}>"])
def test_stray_characters_leave_a_name_the_same_class(stray):
    labels = ["person", stray.format("person"), stray.format("car"), "person on a bicycle"]
    assert is_person(labels, None).tolist() == [True, True, False, False]
    assert is_person(labels, "car").tolist() == [False, False, True, False]


@pytest.mark.parametrize("stray", STRAY)
def test_stray_characters_leave_a_number_the_same_class(stray):
    assert is_person(["0", stray.format(0)], None).all()
    assert is_person(["0", stray.format(0), stray.format(1)], 0).tolist() == [True, True, False]
    with pytest.raises(NoSuchClass):
        is_person(["0", stray.format(1)], None)
