"""A Matplotlib renderer for SVG that stands inside a page.

Unlike Matplotlib's own, it draws single artists as fragments, follows the page's theme, uses no ids, and writes small
integers that compress well. An animation has hundreds of frames, and needs all four.
"""

import base64
import html
import io
from collections.abc import Iterable
from functools import lru_cache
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

NARROWER = 0.9
"""The width of a text in the page's Helvetica or Arial, over its width in the DejaVu Sans that Matplotlib measures."""

THEMED = {INK: "currentColor", PAPER: "var(--paper)"}
ANCHORS = {"left": ("start", 0.0), "center": ("middle", 0.5), "right": ("end", 1.0)}
# Each kind of segment: its relative SVG command, and how many vertices it takes.
COMMANDS = {Path.MOVETO: ("m", 1), Path.LINETO: ("l", 1), Path.CURVE3: ("q", 2), Path.CURVE4: ("c", 3)}


def paint(attribute: str, rgba: Any) -> str:
    """Return the attributes for a fill or a stroke of this colour. Both are "none" unless they are given."""
    if rgba is None or rgba[3] == 0:
        return ""
    colour = "#" + bytes(round(255 * channel) for channel in rgba[:3]).hex()
    opacity = f' {attribute}-opacity="{rgba[3]:.2f}"' if rgba[3] < 1 else ""
    return f' {attribute}="{THEMED.get(colour, colour)}"{opacity}'


def stroke(gc: GraphicsContextBase) -> str:
    """Return the attributes for the line that a graphics context describes."""
    colour = paint("stroke", gc.get_rgb())
    if not colour or not gc.get_linewidth():
        return ""
    dashes: Any = gc.get_dashes()[1]
    pattern = f' stroke-dasharray="{" ".join(f"{UNITS * dash:.0f}" for dash in dashes)}"' if dashes else ""
    return f'{colour} stroke-width="{UNITS * gc.get_linewidth():.3g}"{pattern}'


def fill(gc: GraphicsContextBase, face: Any) -> str:
    """Return the attributes for the inside of a shape."""
    if face is not None and (len(face) == 3 or gc.get_forced_alpha()):
        face = (*face[:3], gc.get_alpha())
    return paint("fill", face)


def outline(path: Path, transform: Transform) -> str:
    """Return SVG path data in which every vertex is relative to the one before, starting from the origin."""
    path = path.cleaned(transform, remove_nans=True, simplify=path.should_simplify, curves=True)
    vertices = iter(np.rint(path.vertices).tolist())
    codes = iter(np.asarray(path.codes).tolist())
    data, pen, start = [], [0.0, 0.0], [0.0, 0.0]
    for code, vertex in zip(codes, vertices, strict=True):
        if code == Path.CLOSEPOLY:
            data.append("z")
            pen = start
        elif code != Path.STOP:
            command, count = COMMANDS[code]
            points = [vertex] + [(next(codes), next(vertices))[1] for _ in range(count - 1)]
            data.append(command + " ".join(f"{x - pen[0]:.0f} {y - pen[1]:.0f}" for x, y in points))
            pen = points[-1]
            start = pen if code == Path.MOVETO else start
    return "".join(data)


def marker_outline(path: Path, transform: Transform) -> str:
    """Return the outline of a marker about the origin. A circle, by far the commonest, is a single arc."""
    transform = transform + Affine2D().scale(UNITS, -UNITS)
    vertices, circle = transform.transform(path.vertices), np.asarray(Path.unit_circle().vertices)
    radius = vertices[0, 1]
    if vertices.shape == circle.shape and np.allclose(vertices, circle * (radius, -radius)):
        return f"m0 {radius:.0f}a{radius:.0f} {radius:.0f} 0 1 1 1 0z"
    return outline(path, transform)


@lru_cache(maxsize=4096)
def text_size(text: str, font: FontProperties, ismath: Any) -> tuple[float, float, float]:
    """Return the width, height and descent of a text in points."""
    width, height, descent = text_to_path.get_text_width_height_descent(text, font, ismath)
    return width * (1 if ismath else NARROWER), height, descent


class Renderer(RendererBase):
    """Turns the artists of one figure, of the given size in points, into SVG elements."""

    def __init__(self, width: float, height: float) -> None:
        super().__init__()
        self.width, self.height = width, height
        self.to_page = Affine2D().translate(0, -height).scale(UNITS, -UNITS)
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
            (x, bottom), (right, y) = np.rint(self.to_page.transform(box.get_points())).astype(int).tolist()
            w, h = right - x, bottom - y
            clip = f'<svg x="{x}" y="{y}" width="{w}" height="{h}" viewBox="{x} {y} {w} {h}">'
            element = f"{clip}{element}</svg>"
        self.elements.append(element)

    def places(self, points: Any, transform: Transform) -> list[str | None]:
        """Return a move to each point, or None for one that is missing."""
        points = np.rint((transform + self.to_page).transform(np.ma.filled(points, np.nan)))
        shown = np.isfinite(points).all(axis=1).tolist()
        return [f"M{x:.0f} {y:.0f}" if ok else None for (x, y), ok in zip(points.tolist(), shown, strict=True)]

    def draw_path(self, gc: GraphicsContextBase, path: Path, transform: Transform, rgbFace: Any = None) -> None:
        if style := fill(gc, rgbFace) + stroke(gc):
            self.add(gc, f'<path d="{outline(path, transform + self.to_page)}"{style}/>')

    def draw_markers(
        self,
        gc: GraphicsContextBase,
        marker_path: Path,
        marker_trans: Transform,
        path: Path,
        trans: Transform,
        rgbFace: Any = None,
    ) -> None:
        marker = marker_outline(marker_path, marker_trans)
        data = "".join(place + marker for place in self.places(path.vertices, trans) if place)
        self.add(gc, f'<path d="{data}"{fill(gc, rgbFace)}{stroke(gc)}/>')

    def draw_path_collection(self, gc: GraphicsContextBase, *collection: Any, **options: Any) -> None:
        """Draw a scatter of equal, borderless markers in one pass, and any other collection path by path."""
        master, paths, transforms, offsets, offset_transform, faces, edges, *_ = collection
        if len(paths) == len(transforms) == 1 and len(faces) == len(offsets) and len(edges) == 0:
            marker = marker_outline(paths[0], Affine2D(transforms[0]) + master)
            points = zip(self.places(offsets, offset_transform), faces.tolist(), strict=True)
            self.add(
                gc, "".join(f'<path d="{place}{marker}"{paint("fill", face)}/>' for place, face in points if place)
            )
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
            f' font-size="{UNITS * prop.get_size_in_points():.3g}"{weight}{slant}{paint("fill", gc.get_rgb())}>'
            f"{html.escape(s)}</text>",
        )

    def draw_image(self, gc: GraphicsContextBase, x: float, y: float, im: Any, transform: Any = None) -> None:
        png = io.BytesIO()
        imsave(png, np.ascontiguousarray(im[::-1]), format="png", metadata={"Software": None})  # type: ignore[dict-item]
        height, width = np.divide(im.shape[:2], self.get_image_magnification())
        left, top = self.to_page.transform((x, y + height))
        self.add(
            gc,
            f'<image x="{left:.0f}" y="{top:.0f}" width="{UNITS * width:.0f}" height="{UNITS * height:.0f}"'
            f' href="data:image/png;base64,{base64.b64encode(png.getvalue()).decode()}"/>',
        )

    def get_image_magnification(self) -> float:
        return 2

    def get_canvas_width_height(self) -> tuple[float, float]:
        return self.width, self.height

    def get_text_width_height_descent(self, s: str, prop: FontProperties, ismath: Any) -> tuple[float, float, float]:
        return text_size(s, prop.copy(), ismath)
