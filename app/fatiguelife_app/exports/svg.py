"""Making Qt's SVG look the same in every viewer.

Qt gives lines in the data's own coordinates and marks their width as non-scaling. Many viewers ignore
the mark and draw blobs, so here such shapes are moved into the page's coordinates.
"""

import re
from xml.etree import ElementTree

_SVG = "http://www.w3.org/2000/svg"
_NUMBER = r"[-+]?[\d.]+(?:e[-+]?\d+)?"
_POINT = re.compile(f"({_NUMBER}),({_NUMBER})")
_LAST_MOVE = re.compile(r"M\S+\s*$")  # draws nothing, but some viewers put a dot there
_NOT_XML = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_RECTANGLE = ("x", "y", "width", "height")


def with_plain_strokes(svg: bytes, title: str) -> bytes:
    ElementTree.register_namespace("", _SVG)
    ElementTree.register_namespace("xlink", "http://www.w3.org/1999/xlink")
    root = ElementTree.fromstring(_NOT_XML.sub(" ", svg.decode()))
    for group in root.iter(f"{{{_SVG}}}g"):
        matrix = group.attrib.pop("transform", None)
        if "font-family" in group.attrib:
            group.attrib["font-family"] += ", Arial, sans-serif"
        for shape in group if matrix else ():
            if shape.attrib.pop("vector-effect", "") == "non-scaling-stroke":
                _move_to_page(shape, [float(each) for each in re.findall(_NUMBER, matrix or "")])
            else:
                shape.set("transform", matrix or "")
    for heading in root.iter(f"{{{_SVG}}}title"):
        heading.text = _NOT_XML.sub(" ", title)
    return ElementTree.tostring(root, "utf-8", xml_declaration=True)


def _move_to_page(shape: ElementTree.Element, matrix: list[float]) -> None:
    a, b, c, d, e, f = matrix

    def moved(point: re.Match[str]) -> str:
        x, y = map(float, point.groups())
        return f"{a * x + c * y + e:.2f},{b * x + d * y + f:.2f}"

    if shape.tag.endswith("}rect"):
        x, y, width, height = (float(shape.attrib.pop(name)) for name in _RECTANGLE)
        shape.tag = f"{{{_SVG}}}polygon"
        shape.set("points", f"{x},{y} {x + width},{y} {x + width},{y + height} {x},{y + height}")
    for name in {"d", "points"} & shape.attrib.keys():
        shape.set(name, _POINT.sub(moved, _LAST_MOVE.sub("", shape.attrib[name])))
