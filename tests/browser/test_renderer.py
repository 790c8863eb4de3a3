"""Chromium's picture of our SVG is Agg's picture of the same figure."""

import io

import numpy as np
import pytest
from matplotlib import rc_context
from matplotlib.image import imread
from matplotlib.patches import Ellipse
from scipy.ndimage import gaussian_filter

from prml_core.plots import Panel
from prml_core.plots.renderer.picture import CSS, WIDTH, Canvas, abreast, svg
from prml_core.plots.style import STYLE

x = np.linspace(0, 1, 12)
DRAWINGS = {
    "dashes": lambda ax: ax.plot(x, x**2, "--", linewidth=4),
    "clipping": lambda ax: ax.fill([-1, 2, 0.5], [0, 0, 2]),
    "circles": lambda ax: ax.plot(x, x**2, "o", markersize=15, fillstyle="none", markeredgewidth=3),
    "triangles": lambda ax: ax.plot(x, x**2, "^", markersize=15),
    "quick scatter": lambda ax: ax.scatter(x, x**2, c=x, s=200, marker="v", edgecolors="none"),
    "sized scatter": lambda ax: ax.scatter(x, x**2, c=x, s=400 * x),
    "curves": lambda ax: ax.add_patch(Ellipse((0.5, 0.5), 0.8, 0.3, angle=30, alpha=0.6)),
    "image": lambda ax: ax.imshow(np.tri(3, 4), extent=(0.1, 0.7, 0.2, 0.9), aspect="auto"),
    "mathematics": lambda ax: ax.text(0.2, 0.3, r"$\alpha_i^2$", size=80),
}


@pytest.mark.parametrize("name", DRAWINGS)
def test_pixels_agree_with_agg(page, name):
    with rc_context(STYLE):
        panel = Panel(name, DRAWINGS[name])
        canvas = Canvas(panel)
        canvas.ax.set(xlim=(0, 1), ylim=(0, 1))
        canvas.ax.set_axis_off()
        image = svg(panel, canvas.renderer.render([canvas.figure]))
        canvas.figure.savefig(png := io.BytesIO(), format="png", dpi=72, facecolor="white")
    page.set_content(f'<style>{CSS}</style><div style="width: {WIDTH}px">{abreast([image])}</div>')
    ours, theirs = (
        gaussian_filter(imread(io.BytesIO(data))[..., :3], (2, 2, 0))
        for data in (page.get_by_role("img").screenshot(), png.getvalue())
    )
    assert theirs.min() < 0.6
    assert np.abs(ours - theirs).max() < 0.3
