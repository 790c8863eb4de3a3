"""The animation of Markov chains shows what its page claims."""

import re

import numpy as np

from prml_core.widgets.hmm.orders import SIZES, markov_orders


def test_a_longer_memory_loses_on_little_text_and_wins_on_much():
    player = markov_orders()
    captions = [player.run(order=order).captions for order in range(4)]
    bits = np.array([[float(re.search(r"([\d.]+) bits", text)[1]) for text in row] for row in captions])
    assert bits[:, 0].argmax() == 3
    assert (np.diff(bits[:, -1]) < 0).all()
    assert SIZES[np.argmax(bits[3] < bits[2])] == 10_000
