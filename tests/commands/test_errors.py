import html
import json
from pathlib import Path

import pytest
from PIL import Image

CLASS = "<i onclick=x>walker & co</i>"


@pytest.fixture
def site(command):
    """Of two people, one stands at the lower border, which only the image's header can tell."""
    Path("site").mkdir()
    Image.new("RGB", (400, 300)).save("site/<b>.png")
    people = [f"<b>.png,50,{y},41,100,{CLASS}\n" for y in (20, 200)]
    Path("site/boxes.csv").write_text("".join(["image,x,y,w,h,class\n", *people]))
    rows = ["image,x,y,w,h,score\n", "<b>.png,50,20,41,100,0.8\n", "<b>.png,300,20,41,100,0.9\n"]
    Path("both.csv").write_text("".join(rows))
    Path("first.csv").write_text("".join(rows[:2]))
    return "evaluate", "site", "both.csv", "first.csv", "--class", CLASS, "--errors", "why.html"


def test_json_has_the_page_s_figures_for_each_detector(command, site):
    both, first = json.loads(command(*site, "--json").out)
    background = both["errors"]["false_positives"]["background"]
    assert background["count"] == both["errors"]["misses"]["border"]["count"] == 1
    assert background["lamr_gain"] == pytest.approx(both["lamr"] - first["lamr"])
    assert both["errors"]["unlabelled"] == [
        {"image": "<b>", "box": [300, 20, 41, 100], "score": 0.9}
    ]
    assert first["errors"]["unlabelled"] == []
    page = Path("why.html").read_text(encoding="utf-8")
    assert f"<b>{100 * background['lamr_gain']:.1f}</b>" in page
    assert "data:image/jpeg" in page


def test_file_and_class_names_stay_text(command, site):
    assert command(*site).status == 0
    page = Path("why.html").read_text(encoding="utf-8")
    assert html.escape(CLASS) in page
    assert "<span>&lt;b&gt;</span>" in page
    assert "<i onclick" not in page
