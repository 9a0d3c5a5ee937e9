from base64 import b64decode
from html.parser import HTMLParser
from io import BytesIO

import numpy as np
import pandas as pd
import pytest
from PIL import Image

from pedlab import PedlabError
from pedlab.core.scenes import Scene
from pedlab.evaluation.errors import Errors
from pedlab.evaluation.matching import match
from pedlab.reporting.error_page import write_error_page

MARKUP = '"><script>alert(1)</script>&amp;{{ 7 * 7 }}'


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags, self.text = [], ""
        self.feed(path.read_text(encoding="utf-8"))

    def handle_starttag(self, tag, attributes):
        self.tags.append((tag, dict(attributes)))

    def handle_data(self, data):
        self.text += data

    def all(self, name):
        return [attributes for tag, attributes in self.tags if tag == name]


def red_corner():
    image = np.zeros((300, 400, 3), np.uint8)
    image[:100, :41, 0] = 255
    return image


def absent():
    raise PedlabError("no image")


@pytest.fixture
def page(tmp_path):
    def write(names, read, boxes, detector="mine", notes=(), **fields):
        people = np.array([[200.0, 100, 41, 100]])
        scenes = [Scene(name, read, name, people, **fields) for name in names]
        rows = [[name, *box, 1.0] for name, box in zip(names, boxes, strict=False)]
        found = pd.DataFrame(rows, columns=["image", *"xywh", "score"])
        errors = Errors.of(scenes, found, match(scenes, found))
        write_error_page(str(tmp_path / "a.html"), {detector: errors}, notes)
        return Page(tmp_path / "a.html")

    return write


def test_names_stay_text_and_nothing_is_fetched(page):
    shown = page([f"{MARKUP}\udce9"], red_corner, [[0, 0, 41, 100]], f"d{MARKUP}", [f"n{MARKUP}"])
    assert not shown.all("script")
    assert all(each in shown.text for each in (f"{MARKUP}\\udce9", f"d{MARKUP}", f"n{MARKUP}"))
    links = [each["href"] for _, each in shown.tags if "href" in each]
    ids = {f"#{each['id']}" for _, each in shown.tags if "id" in each}
    assert links and all(link in ids or link.startswith("data:") for link in links)


def test_a_box_is_drawn_where_its_pixels_are_also_at_the_edge(page):
    shown = page(["a"], red_corner, [[0, 0, 41, 100]])
    crops = [Image.open(BytesIO(b64decode(e["href"].split(",")[1]))) for e in shown.all("image")]
    red = max((np.asarray(crop)[..., 0] > 128 for crop in crops), key=np.sum)
    left, top, right, bottom = Image.fromarray(red).getbbox()
    box = [each for each in shown.all("rect") if each["class"] == "false"][-1]
    drawn = [float(box[side]) for side in ("x", "y", "width", "height")]
    np.testing.assert_allclose(drawn, [left, top, right - left, bottom - top], atol=2)


def test_the_page_is_bounded_and_needs_no_images(page):
    boxes = [[500 + 50 * number, 0, 41, 100] for number in range(400)]
    shown = page([*map(str, range(400))], absent, boxes)
    assert (len(shown.all("figure")), shown.all("image")) == (12 + 1, [])
    assert "images are absent" in shown.text


def test_a_fixture_of_a_video_is_shown_once(page):
    boxes = [[2 * number, 0, 41, 100] for number in range(6)]
    shown = page([*map(str, range(6))], absent, boxes, sequence="yard")
    assert len(shown.all("figure")) == 2  # and the person who is missed in every frame


@pytest.mark.parametrize("boxes", [[], [[200, 100, 41, 100]], [[0, 0, 0, 0]]])
def test_an_empty_a_perfect_and_a_degenerate_detector_get_a_page(page, boxes):
    assert "nan" not in page(["a"], red_corner, boxes).text.lower().split()
