"""The animation `markov-orders`: a chain with a longer memory needs more text to learn from. PRML (13.2), (13.4)."""

import textwrap

import numpy as np
from ipywidgets import IntSlider
from matplotlib.axes import Axes

from prml_core.datasets import opticks
from prml_core.hmm.markov import continue_chain, fit_chain, log_conditionals
from prml_core.numerics.arrays import SMALLEST
from prml_core.plots import MovingPanel
from prml_core.plots.axes import draw_cursor, powers_of_ten
from prml_core.plots.style import COLOURS
from prml_core.widgets.player import Control, Player, Run

STYLES = (":", "-.", "--", "-")  # one for each order, from 0
SIZES = (200, 300, 500, 1000, 2000, 3000, 5000, 10_000, 20_000, 30_000, 45_000)  # The rest is held back.
WIDTH, LINES = 30, 7


def markov_orders() -> Player:
    """Return a player in which chains of four orders learn from more and more of Newton's *Opticks*."""
    orders = range(len(STYLES))
    alphabet, X = np.unique(list(opticks()), return_inverse=True)
    K, held_back = len(alphabet), X[SIZES[-1] :]
    bits = [
        [-log_conditionals(fit_chain(X[:N], K, order), held_back).mean() / np.log(2) for N in SIZES] for order in orders
    ]

    def scores(ax: Axes) -> None:
        for order, style in enumerate(STYLES):
            ax.plot(SIZES, bits[order], style, color=COLOURS[order], label=f"order {order}")
        ax.set(title="Surprise at new text", xlabel="letters learned from", ylabel="bits a letter", xscale="log")
        powers_of_ten(ax.xaxis)

    def paper(ax: Axes) -> None:
        ax.set(title="What the chain writes", xlim=(0, 1), ylim=(LINES - 0.5, -0.5))
        ax.set_axis_off()

    def run(order: int) -> Run:
        # It writes from plain counts. Joining the text's end to its start leaves no context without a successor.
        tables = (fit_chain(np.r_[X[:N], X[:order]], K, order, pseudocount=SMALLEST) for N in SIZES)
        drawn = [continue_chain(table, X[:order], WIDTH * LINES) for table in tables]

        def write(ax: Axes, step: int) -> None:
            for row, line in enumerate(textwrap.wrap("".join(alphabet[drawn[step]]), WIDTH)[:LINES]):
                ax.text(0.5, row, line, ha="center", va="center", size=12)

        panels = [
            MovingPanel("Letters drawn from the chain, which look more like English as it learns.", paper, move=write),
            MovingPanel(
                "Each chain predicts better with more text. Order 3 starts worst, and ends best.",
                scores,
                move=lambda ax, step: draw_cursor(ax, SIZES[step], bits[order][step]),
            ),
        ]
        captions = [
            f"Order {order}, after {N:,} letters: {score:.2f} bits a letter"
            for N, score in zip(SIZES, bits[order], strict=True)
        ]
        return Run(panels, captions)

    slider = IntSlider(2, min=0, max=orders[-1], description="Order M", continuous_update=False)
    return Player("markov-orders", run, order=Control(slider, orders))
