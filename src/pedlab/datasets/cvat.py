"""CVAT's own XML, for images and for video."""

from dataclasses import dataclass
from math import cos, hypot, radians, sin
from pathlib import Path
from xml.etree.ElementTree import Element

from pedlab.core.boxes import box_round
from pedlab.core.errors import PedlabError
from pedlab.datasets.annotations import Annotations, Still, annotation_files
from pedlab.datasets.splits import split_word
from pedlab.datasets.stills import StillsReader
from pedlab.datasets.tracks import MAX_FRAMES
from pedlab.formats.text import read_xml, reading

_IGNORING = ("ignore", "ignored", "iscrowd", "is_crowd", "difficult")


@dataclass(frozen=True, kw_only=True)
class Cvat(StillsReader):
    """Boxes, polygons, ellipses and masks are read as the upright box round them."""

    name = "CVAT"

    def read_annotations(self, location: Path) -> Annotations:
        """A shape with a true attribute such as `ignore` or `iscrowd` is an ignore region."""
        found = Annotations([])
        files = annotation_files(location, {".xml"}, by_stem=True)
        for path, split in files.items():
            with reading(path):
                root = read_xml(path)
                if root.tag != "annotations":
                    continue
                if root.find("image") is None:
                    _add_video(found, path, root, split)
                for image in root.findall("image"):
                    size = int(image.get("width") or 0), int(image.get("height") or 0)
                    part = split_word([image.get("subset", "")]) or split
                    still = Still(
                        path, image.attrib["name"], part, size=size if all(size) else None
                    )
                    found.stills.append(still)
                    for shape in image:
                        _add_shape(found, still, shape, shape.get("label", ""))
        return found


def _add_video(found: Annotations, path: Path, root: Element, split: str) -> None:
    """CVAT writes a track's shape on every frame, and marks those on which it is absent."""
    tasks = root.findall("meta/project/tasks/task") or root.findall("meta/job")
    if len(tasks := tasks or root.findall("meta/task")) != 1 or tasks[0].find("size") is None:
        raise PedlabError("it must describe one video, with its size; export each task by itself")
    (task,) = tasks
    first = int(task.findtext("start_frame") or 0)
    step = int(task.findtext("frame_filter", "").partition("step=")[2] or 1)
    frames = range(first, first + step * int(task.findtext("size", "")), step)
    if frames.stop > MAX_FRAMES:
        raise PedlabError(f"{frames.stop} frames are over the limit of {MAX_FRAMES}")
    source = (root.findtext("meta//source") or "").strip()
    video = (
        Path(source).stem or (task.findtext("name") or "").strip() or path.absolute().parent.name
    )
    if video in found.lengths:
        raise PedlabError(f"another file describes the video {video} too; keep one")
    found.lengths[video] = frames.stop - 1 + bool(frames)
    sides = [int(root.findtext(f"meta//original_size/{side}") or 0) for side in ("width", "height")]
    size = (sides[0], sides[1]) if all(sides) else None
    split = split_word([task.findtext("subset") or ""]) or split
    stills = {
        n: Still(path, f"frame_{n:06}.png", split, size=size, sequence=video, frame=n + 1)
        for n in frames
    }
    found.stills += stills.values()
    for track in root.findall("track"):
        for shape in (shape for shape in track if shape.get("outside") != "1"):
            if (frame := int(shape.attrib["frame"])) not in stills:
                raise PedlabError(f"a track has frame {frame}, which its task has not")
            _add_shape(found, stills[frame], shape, track.attrib["label"])


def _add_shape(found: Annotations, still: Still, shape: Element, label: str) -> None:
    if box := _box(shape):
        flags = {
            each.get("name", "").lower(): each.text or "" for each in shape.findall("attribute")
        }
        still.boxes.append(box)
        still.labels.append(label)
        still.ignored.append(
            any(flags.get(n, "").strip().lower() in ("1", "true") for n in _IGNORING)
        )
    elif shape.tag != "tag":
        found.dropped[f"shapes of the type {shape.tag}"] += 1


def _box(shape: Element) -> list[float] | None:
    def numbers(*names: str) -> list[float]:
        return [float(shape.attrib[name]) for name in names]

    angle = radians(float(shape.get("rotation") or 0))
    along, across = abs(cos(angle)), abs(sin(angle))
    if shape.tag == "polygon":
        return box_round(shape.attrib["points"].replace(";", ",").split(","))
    if shape.tag == "mask":
        return numbers("left", "top", "width", "height")
    if shape.tag == "ellipse":
        x, y, a, b = numbers("cx", "cy", "rx", "ry")
        a, b = hypot(a * along, b * across), hypot(a * across, b * along)
        return [x - a, y - b, 2 * a, 2 * b]
    if shape.tag == "box":
        left, top, right, bottom = numbers("xtl", "ytl", "xbr", "ybr")
        w, h = right - left, bottom - top
        width, height = w * along + h * across, w * across + h * along
        return [left + (w - width) / 2, top + (h - height) / 2, width, height]
    return None
