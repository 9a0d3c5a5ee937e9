"""Which scene an `image` value means: its name, or a path that ends with its name."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from pathlib import PureWindowsPath

from pedlab.core.errors import PedlabError
from pedlab.core.scenes import Scene
from pedlab.formats.folders import IMAGE_SUFFIXES

Parts = tuple[str, ...]


def scene_names(images: Iterable[str], scenes: Sequence[Scene]) -> dict[str, str]:
    """Map distinct `image` values to scene names. Two values never share a scene."""
    by_stem: dict[Parts, dict[Parts, str]] = defaultdict(dict)
    for scene in scenes:
        parts = name_parts(scene.name)
        by_stem[parts[-1:]][parts] = scene.name
    image_of: dict[str, str] = {}
    for image in images:
        name = _scene_name(image, by_stem[name_parts(image)[-1:]])
        if name in image_of:
            raise PedlabError(
                f"{image_of[name]!r} and {image!r} both look like the image {name!r}; "
                "keep the detections of one"
            )
        image_of[name] = image
    return {image: name for name, image in image_of.items()}


def _scene_name(image: str, namesakes: dict[Parts, str]) -> str:
    parts = name_parts(image)
    for start in range(len(parts)):
        if parts[start:] in namesakes:
            return namesakes[parts[start:]]
    longer = [name for whole, name in namesakes.items() if whole[-len(parts) :] == parts]
    if not longer:
        raise PedlabError(f"the data set has no image {image!r} to score")
    if len(longer) > 1:
        raise PedlabError(f"{image!r} could be {longer[0]!r} or {longer[1]!r}; give its folder")
    return longer[0]


def name_parts(name: str) -> Parts:
    """Its folders and its stem."""
    path = PureWindowsPath(name)  # splits at either kind of slash
    return (path.with_suffix("") if path.suffix.lower() in IMAGE_SUFFIXES else path).parts
