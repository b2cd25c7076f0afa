"""Making Qt's SVG look the same in any viewer: outlined text, sharp cells and thin lines."""

import base64
import re
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from PySide6.QtGui import QFont, QImage, QPainterPath

from alg_desktop.ui.plots.pixels import as_png

_SVG = "http://www.w3.org/2000/svg"
_XLINK = "http://www.w3.org/1999/xlink"
_SHARP_SIDE = 400  # pixels
# Outlines are taken at this size, where whole numbers are precise enough, and then scaled down.
_OUTLINE_SIZE = 1000
_COMMANDS = {
    QPainterPath.ElementType.MoveToElement: "M",
    QPainterPath.ElementType.LineToElement: "L",
    QPainterPath.ElementType.CurveToElement: "C",
    QPainterPath.ElementType.CurveToDataElement: " ",
}


def portable(svg: bytes) -> bytes:
    """The words stay, transparent, so that they can still be searched, copied and read aloud."""
    ElementTree.register_namespace("", _SVG)
    ElementTree.register_namespace("xlink", _XLINK)
    # Qt writes a label's control characters as they are, and XML has no place for them.
    root = ElementTree.fromstring(svg.translate(None, bytes(set(range(32)) - set(b"\t\n\r"))))
    _frame_zoom_views(root)
    for group in list(root.iter(f"{{{_SVG}}}g")):
        children = []
        for child in group:
            # A space has no outline, and nor has a colour emoji, which stays as text.
            if child.tag == f"{{{_SVG}}}text" and (outline := _outline(child)).get("d"):
                children.append(outline)
                child.set("fill-opacity", "0")
            elif child.tag == f"{{{_SVG}}}image":
                _sharpen(child)
            children.append(child)
        group[:] = children
    outlined: bytes = ElementTree.tostring(root, encoding="utf-8", xml_declaration=True)
    return outlined


def _sharpen(picture: Element) -> None:
    """Many viewers blur an image that they enlarge, so each cell gets a block of pixels."""
    kind, _, data = picture.attrib[f"{{{_XLINK}}}href"].partition(",")
    image = QImage.fromData(base64.b64decode(data))
    width, height = (side * -(-_SHARP_SIDE // side) for side in (image.width(), image.height()))
    data = base64.b64encode(as_png(image.scaled(width, height))).decode()
    picture.set(f"{{{_XLINK}}}href", f"{kind},{data}")


def _frame_zoom_views(root: Element) -> None:
    """Qt writes no clipping. pyqtgraph's unpainted frame, before and after its data, gives one."""
    frames = 0
    for group in root.findall(".//{*}g[@transform]"):
        matrix = [float(each) for each in group.attrib["transform"][len("matrix(") : -1].split(",")]
        is_unpainted = group.get("fill") == group.get("stroke") == "none"
        if is_unpainted and group.find("*[@vector-effect='non-scaling-stroke']") is not None:
            frames += 1
            _move_into_pixels(group, matrix)
            group.tag, group.attrib = f"{{{_SVG}}}clipPath", {"id": f"frame{frames}"}
        elif frames % 2 and len(group) and matrix[:4] != [1, 0, 0, 1]:
            _move_into_pixels(group, matrix)
            group.set("clip-path", f"url(#frame{frames})")


def _move_into_pixels(group: Element, matrix: list[float]) -> None:
    """Many viewers would stretch a shape's stroke along with the shape."""
    transform, (a, b, c, d, e, f) = group.attrib.pop("transform"), matrix

    def in_pixels(point: re.Match[str]) -> str:
        x, y = float(point[1]), float(point[2])
        return f"{a * x + c * y + e:.2f},{b * x + d * y + f:.2f}"

    for shape in group:
        is_hairline = shape.get("vector-effect") == "non-scaling-stroke"
        if is_hairline and shape.tag.endswith("rect"):
            x, y, w, h = (float(shape.attrib.pop(name)) for name in ("x", "y", "width", "height"))
            shape.tag = f"{{{_SVG}}}path"
            shape.set("d", f"M{x},{y} L{x + w},{y} L{x + w},{y + h} L{x},{y + h} Z")
        if is_hairline and (name := next((n for n in ("d", "points") if shape.get(n)), None)):
            shape.set(name, re.sub(r"([-+.\de]+),([-+.\de]+)", in_pixels, shape.attrib[name]))
        else:
            shape.set("transform", transform)


def _outline(text: Element) -> Element:
    font = QFont(text.attrib["font-family"])
    font.setPixelSize(_OUTLINE_SIZE)
    font.setWeight(QFont.Weight(int(text.attrib["font-weight"])))
    font.setItalic(text.attrib["font-style"] != "normal")
    path = QPainterPath()
    path.addText(0, 0, font, text.text or "")
    points = map(path.elementAt, range(path.elementCount()))
    scale = float(text.attrib["font-size"]) / _OUTLINE_SIZE
    return Element(
        f"{{{_SVG}}}path",
        {name: text.attrib[name] for name in ("fill", "fill-opacity", "stroke")}
        | {"fill-rule": "nonzero"},
        transform=f"translate({text.attrib['x']} {text.attrib['y']}) scale({scale:g})",
        d="".join(f"{_COMMANDS[each.type]}{each.x:.0f} {each.y:.0f}" for each in points),
    )
