"""Time and weigh the animations: `OPENBLAS_NUM_THREADS=1 python tests/benchmarks/animations.py`.

Times are the kernel's CPU time, over every preset and every step, after one run has loaded the compiled code.
"""

import gzip
import itertools
import statistics
import time

from prml_core import datasets
from prml_core.widgets import alpha_pruning, em_gamma_xi


def players():
    X, _ = datasets.noisy_sinc()
    yield "alpha-pruning, sinc", alpha_pruning(X, datasets.sinc(X), widths=(0.5, 2, 4), noises=(0.03, 0.1, 0.3))
    yield "alpha-pruning, motorcycle", alpha_pruning(*datasets.motorcycle(), widths=(1, 4, 8))
    yield "em-gamma-xi, Old Faithful", em_gamma_xi(datasets.old_faithful())
    yield "em-gamma-xi, three Gaussians", em_gamma_xi(datasets.three_gaussians().X)


def milliseconds(action, *arguments):
    start = time.process_time()
    action(*arguments)
    return 1000 * (time.process_time() - start)


def summary(times):
    return f"{statistics.median(times):.0f} ({max(times):.0f})"


def main():
    print("| Animation | Frame, ms | Parameter change, ms | All presets, kB gzipped | Drawing them, s |")
    print("|---|--:|--:|--:|--:|")
    for name, player in players():
        start = time.process_time()
        size = len(gzip.compress(player.to_html().encode())) / 1000
        seconds = time.process_time() - start
        face, frames, changes = player.face, [], []
        for values in itertools.product(*(control.presets for control in player.controls.values())):
            for widget, value in zip(face.parameters.values(), values, strict=True):
                if widget.value != value:
                    changes.append(milliseconds(setattr, widget, "value", value))
            frames += [milliseconds(setattr, face.step, "value", step) for step in range(face.run.last + 1)]
        print(f"| {name} | {summary(frames)} | {summary(changes)} | {size:.0f} | {seconds:.1f} |")


if __name__ == "__main__":
    main()
