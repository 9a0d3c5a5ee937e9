import numpy as np
import pytest

from pedlab import PedlabError
from pedlab.core.scenes import Scene
from pedlab.formats.csv_writer import COLUMNS, write_detections
from pedlab.formats.results import read_detections

HEADER = "image,x,y,w,h,score,probability\n"
CLEAN = HEADER + "007,-1.5,2,41,100.25,1e3,0.75\nNA,3,4,5,6,-0.125,0\n"
ROWS = [["007", -1.5, 2, 41, 100.25, 1000, 0.75], ["NA", 3, 4, 5, 6, -0.125, 0]]


@pytest.fixture
def read(tmp_path):
    def read_text(text, encoding="utf-8"):
        (tmp_path / "found.csv").write_bytes(text.encode(encoding))
        return read_detections(tmp_path / "found.csv")

    return read_text


def scenes(*names):
    return [Scene(name, None, name) for name in names]


@pytest.fixture
def scene_names(tmp_path):
    def names(images, known):
        rows = "".join(f"{image},1,2,3,4,5,1\n" for image in images)
        (tmp_path / "names.csv").write_text(HEADER + rows)
        return dict(
            zip(images, read_detections(tmp_path / "names.csv", known)["image"], strict=True)
        )

    return names


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        CLEAN.replace(",", ";").replace(".", ","),
        CLEAN.replace(",", "\t"),
        CLEAN.replace(",", ", "),
        CLEAN.replace("-", "\N{MINUS SIGN}"),
        CLEAN.upper(),
        "My results, run 2\n\n" + CLEAN.replace("\n", "\n,,,,,,\n\n"),
        CLEAN.replace("\n", ",\n"),
        CLEAN.replace("NA,", HEADER + "NA,"),
        ",score,image,x,y,w,h,probability\n0,1e3,007,-1.5,2,41,100.25,.75\n1,-.125,NA,3,4,5,6,0",
    ],
)
def test_every_way_of_saving_gives_the_same_rows(read, text):
    assert read(text).to_numpy().tolist() == ROWS


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "lacks image"),
        (CLEAN.replace("score,probability", "quality,odds"), "lacks score"),
        (CLEAN.replace("probability", "score"), "more than one column score"),
        (CLEAN.replace("-0.125", "NaN"), "line 3: score = 'NaN' is not a finite"),
        (CLEAN.replace(",41,", ",,"), "line 2: w = '' is not a finite"),
        (CLEAN.replace(",41,", ",-41,"), "line 2: w = '-41' is a negative size"),
        (CLEAN.replace("0.75", "75"), "line 2: probability = '75' is not between"),
        (CLEAN.replace("NA", ""), "line 3: image = '' names no image"),
        (CLEAN.replace(".", ","), "line 2 has 10 fields"),
        (CLEAN[:-9], "line 3 has 6 fields"),
        (CLEAN.replace("1e3", '"1,000"'), "'1,000' has an ambiguous comma"),
        (HEADER + 'a,"1,200",2,3,4,5,1', "'1,200' has an ambiguous comma"),
    ],
)
def test_bad_files_name_the_cause(read, text, cause):
    with pytest.raises(PedlabError, match=rf"found\.csv: .*{cause}"):
        read(text)


def test_other_encodings_say_how_to_save(read):
    with pytest.raises(PedlabError, match="CSV UTF-8"):
        read(CLEAN, "utf-16")


def test_an_empty_file_of_detections_and_an_empty_probability_column(read):
    assert read(HEADER).shape == (0, 7)
    assert "probability" not in read(HEADER + "a,1,2,3,4,5,\n")


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_writing_keeps_names_and_neighbouring_scores_apart(tmp_path, dtype):
    close = np.array([0.7, np.nextafter(dtype(0.7), dtype(1))], dtype)
    found = np.rec.fromarrays([100 * close] * 4 + [close] * 2, names=COLUMNS[1:])
    names = ['a, "b" é', "=1+1"]
    write_detections(tmp_path / "d.csv", [(name, found) for name in names])
    assert "\n=" not in (tmp_path / "d.csv").read_text(encoding="utf-8")
    detections = read_detections(tmp_path / "d.csv", scenes(*names))
    assert detections["image"].unique().tolist() == names
    np.testing.assert_array_equal(detections["score"].to_numpy(dtype), np.tile(close, 2))


@pytest.mark.parametrize(
    ("image", "name"),
    [
        ("/data/Test/pos/x.png", "x"),
        (r"C:\data\x.JPG", "x"),
        ("v1.2", "v1.2"),
        ("v1.2.png", "v1.2"),
        ("root/day/1.jpg", "day/1"),
        ("night/1", "night/1"),
        ("2.png", "night/2"),
    ],
)
def test_paths_find_their_scene(scene_names, image, name):
    known = scenes("x", "v1.2", "day/1", "night/1", "night/2")
    assert scene_names([image], known) == {image: name}


@pytest.mark.parametrize(
    ("images", "cause"),
    [
        (["y"], "no image 'y'"),
        (["dusk/1.png"], "no image"),
        (["1.png"], "give its folder"),
        (["a/x.png", "b/x.png"], "both look like"),
    ],
)
def test_unclear_names_are_refused(scene_names, images, cause):
    with pytest.raises(PedlabError, match=cause):
        scene_names(images, scenes("x", "day/1", "night/1"))
