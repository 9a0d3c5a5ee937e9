"""Telling a data set's format from its files."""

from collections import defaultdict
from pathlib import Path

from pedlab.core.errors import PedlabError
from pedlab.datasets.voc import is_pascal_text
from pedlab.formats.folders import files_under

KINDS = ("inria", "caltech", "pets", "mot", "coco", "yolo", "voc", "pascal", "csv")

_BY_SUFFIX = {".json": "coco", ".csv": "csv", ".tsv": "csv", ".xml": "voc", ".txt": "pascal"}


def recognise(location: Path) -> str:
    """The kind of reader that a file or folder needs."""
    if location.is_file():
        if location.suffix.lower() not in _BY_SUFFIX:
            raise PedlabError(f"{location} is no annotation; give the data set's folder")
        return _BY_SUFFIX[location.suffix.lower()]
    examples = defaultdict(list)
    for path in files_under(location, {".vbb", *_BY_SUFFIX}):
        examples[_kind_of_file(path, path.relative_to(location))].append(path)
    kinds = [kind for kind in KINDS if kind in examples]
    if "inria" in kinds:  # its training annotations are PASCAL text
        kinds = [kind for kind in kinds if kind != "pascal"]
    if len(kinds) > 1:  # detections and notes are often kept beside the annotations
        kinds = [kind for kind in kinds if kind != "csv"]
    if len(kinds) != 1:
        found = " and ".join(f"{kind} ({examples[kind][0]})" for kind in kinds)
        raise PedlabError(
            f"{location} holds {found or 'no annotations that pedlab recognises'}; "
            f"give one unpacked data set's folder, or --format with one of {', '.join(KINDS)}"
        )
    return kinds[0]


def _kind_of_file(path: Path, relative: Path) -> str:
    suffix = path.suffix.lower()
    if suffix == ".vbb":
        return "caltech"
    if suffix == ".txt":
        if path.match("gt/gt.txt"):
            return "mot"
        if is_pascal_text(path):
            inria = relative.parent.as_posix() in (
                "Test/annotations",
                "INRIAPerson/Test/annotations",
            )
            return "inria" if inria else "pascal"
        beside_image = any(path.with_suffix(s).exists() for s in (".jpg", ".jpeg", ".png", ".JPG"))
        return "yolo" if "labels" in relative.parts or beside_image else ""
    with path.open("rb") as file:
        start = file.read(4096).replace(b"\0", b"").lstrip(b"\xef\xbb\xbf\xff\xfe \t\r\n")
    if suffix == ".xml":
        return "pets" if b"<frame" in start else "voc" if b"<annotation" in start else ""
    if suffix == ".json":
        keys = (b'"images"', b'"annotations"', b'"categories"', b'"licenses"')
        return "coco" if start.startswith(b"{") and any(key in start for key in keys) else ""
    return "csv"
