import io
import tarfile
import zipfile
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, HTTPServer
from threading import Thread

import pytest

from pedlab import PedlabError
from pedlab.datasets.archives import unpack
from pedlab.datasets.caltech import Caltech
from pedlab.datasets.download import SOURCES, download
from pedlab.datasets.inria import Inria
from pedlab.datasets.synthetic_videos import write_caltech_demo


def tarred(files):
    with tarfile.open(fileobj=(content := io.BytesIO()), mode="w") as tar:
        for name, data in files.items():
            member = tarfile.TarInfo(name)
            member.size = len(data)
            tar.addfile(member, io.BytesIO(data))
    return content.getvalue()


def zipped(files):
    with zipfile.ZipFile(content := io.BytesIO(), "w") as bundle:
        for name, data in files.items():
            bundle.writestr(name, data)
    return content.getvalue()


def contents(folder):
    files = (path for path in folder.rglob("*") if path.is_file())
    return {f"{folder.name}/{path.relative_to(folder)}": path.read_bytes() for path in files}


@pytest.fixture
def server(tiny_inria, monkeypatch):
    """`/flaky` breaks off half way, and then honours a range."""
    whole = tarred(contents(tiny_inria))
    pages = {"/good": whole, "/flaky": whole, "/html": b"<html>Moved</html>"}

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            if self.path not in pages:
                self.send_error(404)
                return
            start = int(self.headers.get("Range", "bytes=0-")[6:-1])
            body = pages[self.path][start:]
            self.send_response(206 if start else 200)
            self.send_header("Content-Length", len(body))
            self.end_headers()
            self.wfile.write(
                body[: len(body) // 2] if self.path == "/flaky" and not start else body
            )

    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with HTTPServer(("127.0.0.1", 0), Handler) as loopback:
        Thread(target=loopback.serve_forever, args=(0.01,)).start()
        yield f"http://127.0.0.1:{loopback.server_port}"
        loopback.shutdown()


def inria(*urls, **changes):
    return replace(SOURCES["inria"], **{"urls": urls, "counts": {"test scenes": 4}} | changes)


def test_mirrors_are_tried_in_turn(server, tmp_path, tiny_inria):
    folder = download(inria(f"{server}/good"), tmp_path, [f"{server}/gone", f"{server}/html"])
    assert contents(folder) == contents(tiny_inria)
    assert download(inria(), tmp_path) == folder


def test_a_broken_download_says_what_to_do_and_resumes(server, tmp_path, tiny_inria):
    with pytest.raises(PedlabError, match="broke off") as failure:
        download(inria(f"{server}/flaky"), tmp_path)
    assert f"put it at {tmp_path / 'INRIAPerson.tar'}" in str(failure.value)
    assert contents(download(inria(f"{server}/flaky"), tmp_path)) == contents(tiny_inria)
    assert [path.name for path in tmp_path.iterdir()] == ["INRIAPerson"]


@pytest.mark.parametrize(
    ("changes", "cause"),
    [({"counts": SOURCES["inria"].counts}, "4 test scenes, not 288"), ({"max_bytes": 9}, "larger")],
)
def test_the_wrong_archive_makes_no_folder(server, tmp_path, changes, cause):
    with pytest.raises(PedlabError, match=cause):
        download(inria(f"{server}/good", **changes), tmp_path)
    assert not (tmp_path / "INRIAPerson").exists()


def test_an_existing_folder_is_left_alone(server, tmp_path):
    (tmp_path / "INRIAPerson").mkdir()
    (tmp_path / "INRIAPerson/mine.txt").write_text("mine")
    with pytest.raises(PedlabError, match="exists already"):
        download(inria(f"{server}/good"), tmp_path)
    assert contents(tmp_path / "INRIAPerson") == {"INRIAPerson/mine.txt": b"mine"}


def test_nested_archives_placed_by_hand(tmp_path):
    demo = write_caltech_demo(tmp_path / "demo", train_videos=1, test_videos=1, scenes=1)
    inner = {f"Sets/{folder.name}.tar": tarred(contents(folder)) for folder in demo.glob("set*")}
    inner["annotations.zip"] = zipped(contents(demo / "annotations"))
    (tmp_path / "data_and_labels.zip").write_bytes(zipped(inner))
    counts = dict.fromkeys(SOURCES["caltech"].counts, 1)
    folder = download(replace(SOURCES["caltech"], urls=(), counts=counts), tmp_path)
    assert Caltech().read(folder).test[0].read().any()
    assert (tmp_path / "data_and_labels.zip").exists()


def test_pets_is_taken_out_of_mot15(tmp_path):
    files = {f"MOT15/train/{n}/gt/gt.txt": b"795,1,1,1,5,9" for n in ("PETS09-S2L1", "Other")}
    (tmp_path / "MOT15.zip").write_bytes(zipped(files))
    folder = download(replace(SOURCES["pets"], urls=()), tmp_path)
    assert list(contents(folder)) == ["PETS2009/MOT15/train/PETS09-S2L1/gt/gt.txt"]


def test_the_official_counts_are_ones_that_the_reader_gives(tiny_inria):
    counts = Inria().read(tiny_inria).counts
    assert {what: counts[what].official for what in SOURCES["inria"].counts} == SOURCES[
        "inria"
    ].counts


@pytest.mark.parametrize("pack", [tarred, zipped])
@pytest.mark.parametrize("name", ["../out", "{}/out", "a\\..\\..\\out"])
def test_nothing_lands_outside(tmp_path, pack, name):
    (tmp_path / "archive").write_bytes(pack({name.format(tmp_path): b"x"}))
    with pytest.raises(PedlabError, match="outside"):
        unpack(tmp_path / "archive", tmp_path / "in", 100)
    assert not (tmp_path / "out").exists()


def test_links_are_skipped_and_size_is_bounded(tmp_path):
    (tmp_path / "link").symlink_to(tmp_path)
    (tmp_path / "big").write_bytes(bytes(200))
    with tarfile.open(tmp_path / "archive", "w") as tar:
        for name in ("link", "big"):
            tar.add(tmp_path / name, name)
    with pytest.raises(PedlabError, match="far more"):
        unpack(tmp_path / "archive", tmp_path / "in", 100)
    assert unpack(tmp_path / "archive", tmp_path / "in", 200) == 200
    assert [path.name for path in (tmp_path / "in").iterdir()] == ["big"]
