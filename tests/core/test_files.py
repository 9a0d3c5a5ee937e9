import pandas as pd
import pytest
from matplotlib.figure import Figure
from PIL import Image

from pedlab import PedlabError
from pedlab.core.files import atomic_path, is_drawing, keeping_inputs, mark_as_drawing


def write(path, text="new"):
    with atomic_path(path) as partial:
        partial.write_text(text)


@pytest.fixture(params=["same", "dots", "symbolic link", "hard link", "linked folder"])
def spellings(request, tmp_path):
    (tmp_path / "site").mkdir()
    (boxes := tmp_path / "site/boxes.csv").write_text("x\n1\n")
    (tmp_path / "soft.csv").symlink_to(boxes)
    (tmp_path / "hard.csv").hardlink_to(boxes)
    (tmp_path / "door").symlink_to("site")
    others = {
        "same": "site/boxes.csv",
        "dots": "site/../site/boxes.csv",
        "symbolic link": "soft.csv",
        "hard link": "hard.csv",
        "linked folder": "door/boxes.csv",
    }
    return boxes, tmp_path / others[request.param]


def test_a_named_input_is_refused_before_any_work(spellings):
    with (
        pytest.raises(PedlabError, match="--out would replace the input"),
        keeping_inputs({"--out": spellings[0]}, [None, "absent", spellings[1]]),
    ):
        pytest.fail("the work began")


def test_nothing_is_written_once_an_output_has_been_read(spellings, tmp_path):
    output, source = spellings
    with keeping_inputs({"--table": output, "--plot": None}):
        pd.read_csv(source)
        for path in (tmp_path / "other.csv", output):
            with pytest.raises(PedlabError, match="--table would replace the input"):
                write(path)
    assert output.read_text() == "x\n1\n"
    write(output)  # the guard ends with its block
    assert output.read_text() == "new"


def test_an_earlier_output_is_replaced(tmp_path):
    write(table := tmp_path / "table.csv", "old")
    write(source := tmp_path / "source.csv")
    with keeping_inputs({"--table": table}, [tmp_path]):
        write(str(table), source.read_text())
    assert table.read_text() == "new"


def test_two_outputs_cannot_share_a_file(tmp_path):
    outputs = {"--out": tmp_path / "a.csv", "--table": tmp_path / "b/../a.csv"}
    with pytest.raises(PedlabError, match="a file each"), keeping_inputs(outputs):
        pass


def test_a_figure_replaces_a_figure_but_no_photo(tmp_path):
    Figure().savefig(path := tmp_path / "a.png")
    with keeping_inputs({"--plot": path}):
        Image.new("RGB", (8, 8)).save(path)
    with pytest.raises(PedlabError, match="did not draw"), keeping_inputs({"--plot": path}):
        pass


@pytest.mark.parametrize("suffix", [".jpg", ".png", ".bmp", ".tiff", ".webp", ".ppm"])
def test_a_marked_image_is_recognised_and_looks_the_same(tmp_path, suffix):
    Image.radial_gradient("L").convert("RGB").save(path := tmp_path / f"a{suffix}")
    before = Image.open(path).tobytes()
    assert not is_drawing(path)
    mark_as_drawing(path)
    assert is_drawing(path)
    assert Image.open(path).tobytes() == before
