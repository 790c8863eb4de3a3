"""A Matplotlib renderer for SVG that stands inside a page.

Unlike Matplotlib's own, it draws single artists as fragments, follows the page's theme, uses no ids, and writes small
integers that compress well. An animation has hundreds of frames, and needs all four.
"""

import base64
import html
import io
import math
import warnings
from collections.abc import Iterable
from functools import lru_cache
from itertools import cycle
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.backend_bases import GraphicsContextBase, RendererBase
from matplotlib.font_manager import FontProperties
from matplotlib.image import imsave
from matplotlib.path import Path
from matplotlib.text import Text
from matplotlib.textpath import text_to_path
from matplotlib.transforms import Affine2D, Transform

from prml_core.plots.style import INK, PAPER

UNITS = 5
"""SVG units in a point."""

FAR = 2**22
"""A browser adds up relative steps in single precision, so it could not find its way back from much further out."""

NARROWER = 0.9
"""The width of a text in the page's Helvetica or Arial, over its width in the DejaVu Sans that Matplotlib measures."""

THEMED = {INK: "currentColor", PAPER: "var(--paper)"}
ANCHORS = {"left": ("start", 0.0), "center": ("middle", 0.5), "right": ("end", 1.0)}
# As plain integers, which compare far more quickly than NumPy's.
MOVE, LINE, QUADRATIC, CUBIC, CLOSE = map(int, (Path.MOVETO, Path.LINETO, Path.CURVE3, Path.CURVE4, Path.CLOSEPOLY))
# Each kind of segment: its relative SVG command, and how many vertices it takes.
COMMANDS = {MOVE: ("m", 1), LINE: ("l", 1), QUADRATIC: ("q", 2), CUBIC: ("c", 3)}
CIRCLE = np.asarray(Path.unit_circle().vertices)


@lru_cache(maxsize=4096)
def paint(attribute: str, rgba: tuple[float, ...]) -> str:
    """Return the attributes for a fill or a stroke of this colour. Both are "none" unless they are given."""
    if rgba[3] == 0:
        return ""
    colour = "#" + bytes(round(255 * channel) for channel in rgba[:3]).hex()
    opacity = f' {attribute}-opacity="{rgba[3]:.2f}"' if rgba[3] < 1 else ""
    return f' {attribute}="{THEMED.get(colour, colour)}"{opacity}'


def stroke(gc: GraphicsContextBase) -> str:
    """Return the attributes for the line that a graphics context describes."""
    colour = paint("stroke", tuple(gc.get_rgb()))
    if not colour or not gc.get_linewidth():
        return ""
    dashes: Any = gc.get_dashes()[1]
    pattern = f' stroke-dasharray="{" ".join(f"{UNITS * dash:.0f}" for dash in dashes)}"' if dashes else ""
    return f'{colour} stroke-width="{UNITS * gc.get_linewidth():.3g}"{pattern}'


def fill(gc: GraphicsContextBase, face: Any) -> str:
    """Return the attributes for the inside of a shape."""
    if face is None:
        return ""
    return paint("fill", (*face[:3], gc.get_alpha() if len(face) == 3 or gc.get_forced_alpha() else face[3]))


def outline(path: Path, transform: Transform) -> str:
    """Return SVG path data in which a vertex is relative to the one before, unless that was `FAR` from the origin."""
    path = path.cleaned(transform, remove_nans=True, simplify=path.should_simplify, curves=True)
    data, pen, start, waiting = [], (0, 0), (0, 0), 0
    for code, (x, y) in zip(np.asarray(path.codes).tolist(), np.asarray(path.vertices).tolist(), strict=True):
        if code == CLOSE:
            data.append("z")
            pen = start
        elif code in COMMANDS:
            command, waiting = (" ", waiting) if waiting else COMMANDS[code]
            if not (-FAR < pen[0] < FAR and -FAR < pen[1] < FAR):
                command, pen = command.upper(), (0, 0)
            x, y, waiting = round(x), round(y), waiting - 1
            data.append(f"{command}{x - pen[0]} {y - pen[1]}")
            if not waiting:
                pen = x, y
                start = pen if code == MOVE else start
    return "".join(data)


def marker_outline(path: Path, matrix: np.ndarray) -> str:
    """Return the outline of a marker about the origin. A circle, by far the commonest, is a single arc."""
    matrix = matrix * [[UNITS], [-UNITS], [1]]
    if np.shape(path.vertices) == CIRCLE.shape:
        vertices = path.vertices @ matrix[:2, :2].T + matrix[:2, 2]
        radius = vertices[0, 1]
        if abs(vertices - CIRCLE * (radius, -radius)).max() < 1e-3:
            return f"m0 {radius:.0f}a{radius:.0f} {radius:.0f} 0 1 1 1 0z"
    return outline(path, Affine2D(matrix))


@lru_cache(maxsize=4096)
def text_size(text: str, font: FontProperties, ismath: Any) -> tuple[float, float, float]:
    """Return the width, height and descent of a text in points."""
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")  # the browser has more fonts than Matplotlib
        width, height, descent = text_to_path.get_text_width_height_descent(text, font, ismath)
    return width * (1 if ismath else NARROWER), height, descent


class Renderer(RendererBase):
    """Turns the artists of one figure, of the given size in points, into SVG elements."""

    def __init__(self, width: float, height: float) -> None:
        super().__init__()
        self.width, self.height = width, height
        self.to_page = Affine2D().translate(0, -height).scale(UNITS, -UNITS).get_matrix()
        self.elements: list[str] = []

    def render(self, artists: Iterable[Artist]) -> str:
        """Return the elements that draw these artists."""
        self.elements = []
        for artist in artists:
            artist.draw(self)
        return "".join(self.elements)

    def add(self, gc: GraphicsContextBase, element: str) -> None:
        """Keep an element, inside a nested <svg> if it is clipped: a <clipPath> would need an id."""
        if box := gc.get_clip_rectangle():
            (x, bottom), (right, y) = (self.on_page(*corner) for corner in box.get_points().tolist())
            w, h = right - x, bottom - y
            clip = f'<svg x="{x}" y="{y}" width="{w}" height="{h}" viewBox="{x} {y} {w} {h}">'
            element = f"{clip}{element}</svg>"
        self.elements.append(element)

    def on_page(self, x: float, y: float) -> tuple[int, int]:
        """Return a point of the figure in SVG units, in which y runs downwards."""
        return round(UNITS * x), round(UNITS * self.height - UNITS * y)

    def places(self, points: Any, transform: Transform) -> list[str | None]:
        """Return a move to each point, or None for one that is missing."""
        points = transform.transform(np.ma.filled(points, np.nan)).tolist()
        return ["M{} {}".format(*self.on_page(x, y)) if math.isfinite(x + y) else None for x, y in points]

    def draw_path(self, gc: GraphicsContextBase, path: Path, transform: Transform, rgbFace: Any = None) -> None:
        if style := fill(gc, rgbFace) + stroke(gc):
            to_page = Affine2D(self.to_page @ transform.get_matrix())
            self.add(gc, f'<path d="{outline(path, to_page)}"{style}/>')

    def draw_markers(
        self,
        gc: GraphicsContextBase,
        marker_path: Path,
        marker_trans: Transform,
        path: Path,
        trans: Transform,
        rgbFace: Any = None,
    ) -> None:
        marker = marker_outline(marker_path, marker_trans.get_matrix())
        data = "".join(place + marker for place in self.places(path.vertices, trans) if place)
        self.add(gc, f'<path d="{data}"{fill(gc, rgbFace)}{stroke(gc)}/>')

    def draw_path_collection(self, gc: GraphicsContextBase, *collection: Any, **options: Any) -> None:
        """Draw a scatter of borderless markers in one pass, and any other collection path by path."""
        master, paths, transforms, offsets, offset_transform, faces, edges, *_ = collection
        if len(paths) == 1 and 0 < len(transforms) <= len(offsets) and len(faces) > 0 and len(edges) == 0:
            markers = [marker_outline(paths[0], master.get_matrix() @ matrix) for matrix in transforms]
            fills = [paint("fill", tuple(face)) for face in faces.tolist()]
            points = zip(self.places(offsets, offset_transform), cycle(markers), cycle(fills))
            self.add(gc, "".join(f'<path d="{place}{marker}"{style}/>' for place, marker, style in points if place))
        else:
            super().draw_path_collection(gc, *collection, **options)

    def draw_text(
        self,
        gc: GraphicsContextBase,
        x: float,
        y: float,
        s: str,
        prop: FontProperties,
        angle: float,
        ismath: Any = False,
        mtext: Text | None = None,
    ) -> None:
        if ismath:
            super().draw_text(gc, x, y, s, prop, angle, ismath, mtext)
            return
        # The reader's font is not the one that Matplotlib measured, so hold the text by its aligned end.
        anchor, share = ANCHORS[mtext.get_horizontalalignment() if mtext else "center"]
        shift = UNITS * share * text_size(s, prop.copy(), False)[0]
        turn = f" rotate({-angle:g})" if angle else ""
        weight = ' font-weight="600"' if prop.get_weight() == "bold" else ""
        slant = ' font-style="italic"' if prop.get_style() == "italic" else ""
        self.add(
            gc,
            f'<text transform="translate({UNITS * x:.0f} {UNITS * y:.0f}){turn}" x="{shift:.0f}" text-anchor="{anchor}"'
            f' font-size="{UNITS * prop.get_size_in_points():.3g}"{weight}{slant}{paint("fill", tuple(gc.get_rgb()))}>'
            f"{html.escape(s)}</text>",
        )

    def draw_image(self, gc: GraphicsContextBase, x: float, y: float, im: Any, transform: Any = None) -> None:
        png = io.BytesIO()
        imsave(png, np.ascontiguousarray(im[::-1]), format="png", metadata={"Software": None})  # type: ignore[dict-item]
        height, width = np.divide(im.shape[:2], self.get_image_magnification())
        left, top = self.on_page(x, y + height)
        self.add(
            gc,
            f'<image x="{left}" y="{top}" width="{UNITS * width:.0f}" height="{UNITS * height:.0f}"'
            f' href="data:image/png;base64,{base64.b64encode(png.getvalue()).decode()}"/>',
        )

    def get_image_magnification(self) -> float:
        return 2

    def get_canvas_width_height(self) -> tuple[float, float]:
        return self.width, self.height

    def get_text_width_height_descent(self, s: str, prop: FontProperties, ismath: Any) -> tuple[float, float, float]:
        return text_size(s, prop.copy(), ismath)
