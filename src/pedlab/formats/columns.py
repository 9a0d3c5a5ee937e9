"""What the columns of a table of boxes mean, from the names that programs give them."""

import re
from collections.abc import Sequence

SIDES = ["x", "y", "w", "h"]
CORNERS = ["xmin", "ymin", "xmax", "ymax"]

BOX_COLUMNS = {"xyxy": CORNERS, "cxcywh": ["xc", "yc", "w", "h"], "xywh": SIDES}
"""By box format. Corners come first, since `width` and `height` beside them are the image's."""

# Without separators, best first. A column takes the first of these roles that has its name.
_NAMES = {
    "image": "image filename file path imagepath imagename imagefile imagefilename filepath img "
    "imgpath imgname imname imageid imgid",
    "score": "score confidence conf scores confidencescore detectionscore prob",
    "probability": "probability",
    "class": "class label category cls labels classid categoryid labelid",
    "name": "classname categoryname labelname name",
    "ignore": "ignore ignored iscrowd difficult isgroupof",
    "split": "split subset",
    "sequence": "sequence video videoid videoname",
    "frame": "frame frameid frameindex frameidx framenumber frameno",
    "visibility": "visibility visratio",
    "image_width": "imagewidth imgwidth originalwidth",
    "image_height": "imageheight imgheight originalheight",
    "bbox": "bbox box",
}
_CLASS_NAME = re.compile(  # the many other headings of a class
    r"(pred\w*|det\w*|obj\w*|b?box|gt)?(class|cls|label|category|cat)(e?s|label|id|idx|index|num\w*)?"
    r"|obj(ect)?type"
)
_BOX_NAMES = {
    "xmin": "xmin left xtl x0 x1 x",
    "ymin": "ymin top ytl y0 y1 y",
    "xmax": "xmax right xbr x2",
    "ymax": "ymax bottom ybr y2",
    "xc": "xc cx xcenter xcentre centerx centrex",
    "yc": "yc cy ycenter ycentre centery centrey",
    "x": "x left xmin xtl x0 x1",
    "y": "y top ymin ytl y0 y1",
    "w": "w width",
    "h": "h height",
}
_BOX_PREFIXES = ("bbox", "box", "bb", "")


def plain_names(header: Sequence[str]) -> list[str]:
    """In lower case, without separators or a unit in brackets."""
    return [re.sub(r"[(\[].*|[\W_]", "", cell.lower()) for cell in header]


def column_roles(names: Sequence[str]) -> tuple[dict[str, str], str]:
    """The plain name of the column for each role, and the format of the boxes if there are any."""
    box_format, roles = _box_roles(names)
    # Beside corners, or beside `w` and `h`, a plain width and height are the image's.
    spare = {"image_width": " width", "image_height": " height"}
    for role, spellings in _NAMES.items():
        free = (name for name in (spellings + spare.get(role, "")).split() if name in names)
        if name := next((name for name in free if name not in roles.values()), None):
            roles[role] = name
    if "class" not in roles and (name := next(filter(_CLASS_NAME.fullmatch, names), None)):
        roles["class"] = name
    if "image" not in roles and roles.get("name") == "name":
        roles["image"] = roles.pop("name")
    if "score" not in roles and "probability" in roles:
        roles["score"] = roles["probability"]
    return roles, box_format or ("xywh" if "bbox" in roles else "")


def _box_roles(names: Sequence[str]) -> tuple[str, dict[str, str]]:
    spellings = _BOX_NAMES
    if "x0" in names and "x2" not in names:  # x1 is then the far corner
        spellings = spellings | {"xmax": "x1", "ymax": "y1"}
    found = {}
    for role, options in spellings.items():
        candidates = (prefix + name for prefix in _BOX_PREFIXES for name in options.split())
        if name := next((name for name in candidates if name in names), None):
            found[role] = name
    complete = [key for key, roles in BOX_COLUMNS.items() if set(roles) <= found.keys()]
    box_format = complete[0] if complete else ""
    roles = BOX_COLUMNS.get(box_format, SIDES)
    return box_format, {role: found[role] for role in roles if role in found}
