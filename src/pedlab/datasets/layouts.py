"""Telling a data set's format from its files."""

import re
from collections import defaultdict
from itertools import islice
from pathlib import Path

from pedlab.core.errors import PedlabError
from pedlab.datasets.bbgt import FRAME_NAME, is_bbgt
from pedlab.datasets.pascal import is_pascal_text
from pedlab.datasets.yolo_config import CONFIG_SUFFIXES
from pedlab.formats.folders import IMAGE_SUFFIXES, files_under, names_under
from pedlab.formats.image_names import plain_name

KINDS = (
    *("inria", "caltech", "caltech_new", "citypersons", "kaist", "crowdhuman", "pets"),
    *("mot", "coco", "yolo", "voc", "cvat", "pascal", "csv"),
)

_BY_SUFFIX = {
    **{".json": "coco", ".csv": "csv", ".tsv": "csv", ".xml": "voc", ".txt": "pascal"},
    **{".mat": "citypersons", ".odgt": "crowdhuman"},
}
_LOOKS_A_FOLDER = 8  # text files, of which a data set has one for each image
_END_BYTES = 1 << 14


def recognise(location: Path) -> str:
    """The kind of reader that a file or folder needs."""
    if location.is_file():
        suffix = location.suffix.lower()
        if suffix in CONFIG_SUFFIXES:
            return "yolo"
        if suffix not in _BY_SUFFIX:
            raise PedlabError(f"{location} is no annotation; give the data set's folder")
        kind = _kind_of_file(location, location.name, set())
        return _frames_benchmark(location) if kind == "bbgt" else kind or _BY_SUFFIX[suffix]
    names = list(names_under(location, {".vbb", *_BY_SUFFIX, *IMAGE_SUFFIXES}))
    images, alike = set(), defaultdict(list)
    for name in names:
        stem, _, suffix = name.rpartition(".")
        if f".{suffix.lower()}" in IMAGE_SUFFIXES:
            images.add(plain_name(name))
        else:
            alike[stem.rpartition("/")[0], suffix.lower()].append(name)
    examples: dict[str, Path] = {}
    for (_, suffix), files in alike.items():
        for name in islice(files, _LOOKS_A_FOLDER if suffix in ("txt", "xml") else None):
            examples.setdefault(_kind_of_file(location / name, name, images), location / name)
    if "bbgt" in examples:
        examples[_frames_benchmark(location)] = examples["bbgt"]
    kinds = [kind for kind in KINDS if kind in examples]
    if "inria" in kinds:  # its training annotations are PASCAL text
        kinds = [kind for kind in kinds if kind != "pascal"]
    if len(kinds) > 1:  # detections and notes are often kept beside the annotations
        kinds = [kind for kind in kinds if kind != "csv"]
    if len(kinds) != 1:
        found = " and ".join(f"{kind} ({examples[kind]})" for kind in kinds)
        raise PedlabError(
            f"{location} holds {found or 'no annotations that pedlab recognises'}; "
            f"give one unpacked data set's folder, or --format with one of {', '.join(KINDS)}"
        )
    return kinds[0]


def _kind_of_file(path: Path, name: str, images: set[str]) -> str:
    suffix = path.suffix.lower()
    if suffix == ".vbb":
        return "caltech"
    if suffix == ".mat":
        return "citypersons" if path.name.startswith("anno_") else ""
    if suffix == ".txt":
        return _kind_of_text(path, name, images)
    with path.open("rb") as file:
        start = file.read(_END_BYTES).replace(b"\0", b"").lstrip(b"\xef\xbb\xbf\xff\xfe \t\r\n")
        file.seek(max(0, path.stat().st_size - _END_BYTES))
        ends = start + file.read()
    if b'"gtboxes"' in start and b'"dtboxes"' not in start:
        return "crowdhuman"
    if suffix == ".xml":
        tag = re.search(rb"<(?:\w+:)?(annotations?|frame)[\s>/]", start, re.IGNORECASE)
        kinds = {b"annotations": "cvat", b"annotation": "voc", b"frame": "pets"}
        return kinds[tag[1].lower()] if tag else ""
    if suffix == ".json":
        keys = (b'"images"', b'"annotations"', b'"licenses"', b'"image_id"')
        return (
            _kind_of_json(ends)
            if start.startswith(b"{") and any(k in ends for k in keys) and b'"dtboxes"' not in start
            else ""
        )
    return "" if suffix == ".odgt" else "csv"


def _kind_of_text(path: Path, name: str, images: set[str]) -> str:
    if path.absolute().match("gt/gt.txt"):
        return "mot"
    if is_pascal_text(path):
        inria = re.fullmatch(r"(INRIAPerson/)?Test/annotations/[^/]*", name)
        return "inria" if inria else "pascal"
    if is_bbgt(path) and "labels" not in name.split("/"):
        return "bbgt"
    return "yolo" if "labels" in name.split("/")[:-1] or plain_name(name[:-4]) in images else ""


def _kind_of_json(text: bytes) -> str:
    """The benchmarks' files are COCO's with keys of their own."""
    frames = re.search(rb'"(im|file)_name"\s*:\s*"[^"]*set\d\d(\\?/|_)V\d{3}', text)
    if b'"occlusion"' in text and (frames or b'"im_name"' in text):
        return "kaist"
    if b'"vis_ratio"' in text and frames:
        return "caltech_new"
    if b'"vis_ratio"' in text and (b'"im_name"' in text or b"leftImg8bit" in text):
        return "citypersons"
    return "coco"


def _frames_benchmark(location: Path) -> str:
    """Caltech tests on every 30th frame and KAIST on every 20th."""
    files = [location] if location.is_file() else files_under(location, {".txt"})
    paths = [path.absolute().with_suffix("").as_posix() for path in files]
    names = [name for path in paths if (name := FRAME_NAME.search(plain_name(path)))]
    frames = [int(name[3]) + 1 for name in names if int(name[2]) > 5]
    steps = {"caltech_new": 30, "kaist": 20}
    kinds = [kind for kind, step in steps.items() if not any(frame % step for frame in frames)]
    if len(kinds) == 1 or paths[-1].endswith(".jpg"):
        return kinds[0] if len(kinds) == 1 else "caltech_new"
    raise PedlabError(f"{location} holds bbGt text; give --format caltech_new or --format kaist")
