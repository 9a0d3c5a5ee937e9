"""Fetching the public data sets. No publisher gives a checksum, so the official counts stand in."""

import sys
import zlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from http import HTTPStatus
from http.client import HTTPException
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.error import HTTPError
from urllib.request import Request, urlopen  # unlike `requests`, it speaks FTP, which INRIA needs

from tqdm import tqdm

from pedlab.core.errors import PedlabError
from pedlab.datasets.archives import unpack
from pedlab.parts import part_class

_TIMEOUT_SECONDS = 30
_INRIA = "ftp://ftp.inrialpes.fr/pub/lear/douze/data/INRIAPerson.tar"


@dataclass(frozen=True)
class Source:
    """Where a data set is published, and what a whole copy holds."""

    kind: str
    """Its reader."""
    folder: str
    archive: str
    urls: tuple[str, ...]
    counts: Mapping[str, int]
    max_bytes: int
    """A generous limit on what is fetched, and on what is unpacked."""
    only: str = ""
    """Unpack only the paths that hold this."""


SOURCES = {
    "inria": Source(
        "inria",
        "INRIAPerson",
        "INRIAPerson.tar",
        (_INRIA, f"https://web.archive.org/web/20190301110434/{_INRIA}"),
        {
            "test scenes": 288,
            "test people": 589,
            "training scenes": 614,
            "training people": 1237,
            "person-free scenes": 1218,
        },
        max_bytes=5 * 10**9,
    ),
    "caltech": Source(
        "caltech",
        "Caltech",
        "data_and_labels.zip",
        ("https://data.caltech.edu/records/f6rph-90m20/files/data_and_labels.zip?download=1",),
        {"training videos": 71, "test videos": 66, "test .seq files": 66, "test scenes": 4024},
        max_bytes=60 * 10**9,
    ),
    "pets": Source(
        "pets",
        "PETS2009",
        "MOT15.zip",
        ("https://motchallenge.net/data/MOT15.zip",),
        {"frames": 795},
        max_bytes=5 * 10**9,
        only="train/PETS09-S2L1/",
    ),
}


def download(source: Source, parent: Path, mirrors: Sequence[str] = ()) -> Path:
    """Make and return `parent/source.folder`, from an archive in `parent` or else from the web.

    The folder appears only once it is complete. One that holds files is checked, never replaced.
    """
    target, by_hand = parent / source.folder, parent / source.archive
    if any(target.glob("*")):
        _check(source, target, f"{target} exists already, but")
        return target
    parent.mkdir(parents=True, exist_ok=True)
    if by_hand.exists():
        _install(source, by_hand, target)
        return target
    failures = []
    for url in (*mirrors, *source.urls):
        # One for each address, so that a resumed file never mixes two copies.
        partial = parent / f"{source.archive}.{zlib.crc32(url.encode()):08x}.partial"
        try:
            _fetch(url, partial, source.max_bytes)
            _install(source, partial, target)
        except (OSError, HTTPException, ValueError) as error:
            failures.append(f"  {url}: {error}")
            if isinstance(error, PedlabError) and partial.exists():  # resuming cannot mend it
                failures[-1] += f" (kept as {partial.replace(partial.with_suffix('.rejected'))})"
        else:
            partial.unlink()
            return target
    advice = f"Fetch {source.archive} yourself and put it at {by_hand}, or unpack it as {target}."
    raise PedlabError("\n".join([f"cannot download {source.folder}:", *failures, advice]))


def _fetch(url: str, path: Path, max_bytes: int) -> None:
    """Go on from where an earlier try broke off, if the server allows it."""
    have = path.stat().st_size if path.exists() else 0
    headers = {"User-Agent": "pedlab"} | ({"Range": f"bytes={have}-"} if have else {})
    try:
        response = urlopen(Request(url, headers=headers), timeout=_TIMEOUT_SECONDS)
    except HTTPError as error:
        if have and error.code == HTTPStatus.REQUESTED_RANGE_NOT_SATISFIABLE:
            return  # it is all here
        raise
    have *= response.status == HTTPStatus.PARTIAL_CONTENT
    length = response.headers.get("Content-Length")
    total = have + int(length) if length else None
    print(f"Downloading {url}", file=sys.stderr)
    with (
        response,
        path.open("ab" if have else "wb") as file,
        tqdm(total=total, initial=have, unit="B", unit_scale=True, disable=None) as progress,
    ):
        while chunk := response.read(1 << 16):
            if max(total or 0, file.tell()) > max_bytes:
                raise PedlabError("it is far larger than the data set")
            progress.update(file.write(chunk))
        if total and file.tell() < total:
            raise ConnectionError(f"it broke off after {file.tell()} of {total} bytes")


def _install(source: Source, archive: Path, target: Path) -> None:
    with TemporaryDirectory(dir=target.parent, prefix=".unpacking") as scratch:
        root = Path(scratch) / source.folder
        root.mkdir()
        unpack(archive, root, source.max_bytes, source.only)
        root = root / source.folder if (root / source.folder).is_dir() else root
        _check(source, root, f"{archive.name} unpacks, but")
        root.replace(target.resolve())


def _check(source: Source, folder: Path, preface: str) -> None:
    try:
        counts = part_class(source.kind)().read(folder).counts
    except PedlabError as error:
        raise PedlabError(f"{preface} cannot be read: {error}") from error
    wrong = [
        f"{counts[what].found} {what}, not {official}"
        for what, official in source.counts.items()
        if counts[what].found != official
    ]
    if wrong:
        raise PedlabError(f"{preface} has {'; '.join(wrong)}")
