import pytest

from pedlab import PedlabError
from pedlab.datasets.box_csv import BoxCsv

ROWS = "image,x,y,w,h\na.jpg,1,2,30,70\nb.jpg,5,6,30,80\n{},6,8,60,150\n"


def test_a_spreadsheets_total_is_no_image(tmp_path):
    (tmp_path / "boxes.csv").write_text(ROWS.format("Total"))
    with pytest.raises(PedlabError, match=r"line 4.*summary"):
        BoxCsv(test_share=1).read(tmp_path / "boxes.csv")


def test_an_image_may_be_called_total(tmp_path):
    (tmp_path / "boxes.csv").write_text(ROWS.format("total.jpg"))
    assert len(BoxCsv(test_share=1).read(tmp_path / "boxes.csv").test) == 3
