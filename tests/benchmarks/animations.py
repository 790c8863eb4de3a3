"""Time every player, drawing and data set: `OPENBLAS_NUM_THREADS=1 python tests/benchmarks/animations.py`.

Times are the kernel's CPU time, after one run has loaded the compiled code. A player is timed over every preset and
every step. Name some of `players`, `drawings` and `datasets` to time only those.
"""

import gzip
import inspect
import itertools
import pkgutil
import statistics
import sys
import time
import warnings
from functools import partial
from importlib import import_module

import numpy as np

from prml_core import datasets, plots, widgets
from prml_core.gaussians import Normal
from prml_core.mixtures import Mixture
from prml_core.plots import BLUE, Panel, Picture
from prml_core.rvm import RVMRegressor
from prml_core.widgets.hmm.chain import three_levels


def functions(package, wanted):
    """Return the public functions of a package's modules whose signatures are wanted, by name."""
    modules = [import_module(info.name) for info in pkgutil.walk_packages(package.__path__, f"{package.__name__}.")]
    return {
        f"{module.__name__.rpartition('.')[2]}.{name}": function
        for module in modules
        for name, function in inspect.getmembers(module, inspect.isfunction)
        if function.__module__ == module.__name__ and name[0] != "_" and wanted(inspect.signature(function))
    }


def complete(calls, *arguments):
    """Return the calls that need only these arguments. A new function is timed once this file has data for it."""
    ready = {}
    for name, call in calls.items():
        try:
            inspect.signature(call).bind(*arguments)
            ready[name] = call
        except TypeError as error:
            print(f"{name} is left out: {error}", file=sys.stderr)
    return ready


def players():
    """Return a way to make each player, on the book's data if it needs some."""
    makers = functions(widgets, lambda s: s.return_annotation is widgets.Player and "run" not in s.parameters)
    (X, _), (model, series) = datasets.noisy_sinc(), three_levels()
    data = {
        "alpha_pruning": {"X": X, "t": datasets.sinc(X), "widths": (0.5, 2, 4), "noises": (0.03, 0.1, 0.3)},
        "em_gamma_xi": {"X": datasets.old_faithful()},
        "gp_posterior": {"X": X, "t": datasets.sinc(X)},
        "kalman_filter": {"X": datasets.nile()[1]},
        "letters": {"text": datasets.opticks()[:5000]},
        "mixture_em": {"X": datasets.old_faithful()},
        "summing_out": {"model": model, "X": series[:4]},
        "weighted_fit": {"x": series, "gamma": model.smooth(series).gamma[:, 0]},
    }
    return complete({make.__name__: partial(make, **data.get(make.__name__, {})) for make in makers.values()}) | {
        "alpha_pruning, motorcycle": partial(widgets.alpha_pruning, *datasets.motorcycle(), widths=(1, 4, 8)),
        "em_gamma_xi, three Gaussians": partial(widgets.em_gamma_xi, datasets.three_gaussians().X),
    }


def drawings(N, label="a label"):
    """Return each drawing as a function of the axes alone, for N points, and with this text for every label."""
    (X, t), model, rng = datasets.noisy_sinc(N), datasets.three_gaussian_hmm(), np.random.default_rng(0)
    points, states = model.sample(N, 0)
    posterior, state = model.smooth(points), RVMRegressor(gamma=0.2, solver="reestimate").fit(X, t).state_
    rising, counts, few, square = np.linspace(0.1, 0.9, N), np.arange(N), 3 + N // 200, np.eye(2) + 0.5
    names, pair = [label] * few, {label: rising, "other": rising**2}
    # Arguments are found by name. A few drawings give a name a meaning of their own.
    usual = {
        **dict.fromkeys(["title", "xlabel", "ylabel", "label", "name", "unit"], label),
        **dict.fromkeys(["y", "w", "bell", "mean", "std", "curve", "law", "c", "computed", "exact_log"], rising),
        **dict.fromkeys(["x", "grid", "widths", "probabilities", "log_likelihoods", "bounds", "log_evidences"], rising),
        **dict.fromkeys(["centre", "height", "width", "slope", "s", "q_squared", "alpha", "tallest", "bend"], 0.5),
        **dict.fromkeys(["states", "best_path", "stays"], states),
        **dict.fromkeys(["gamma", "weights", "components"], posterior.gamma),
        **dict.fromkeys(["matrix", "covariance", "C"], square),
        **dict.fromkeys(["k", "n", "first", "iteration", "start", "forwards", "low"], 1),
        **dict.fromkeys(["last", "end", "limit", "high", "K", "inner"], 3),
        **dict.fromkeys(["eigenvalues", "best_fit", "phi", "tail"], square[0]),
        **dict.fromkeys(["curves", "scores", "seconds"], pair),
        **dict.fromkeys(["decision_function", "probability"], lambda X: np.sin(X[:, 0]) - X[:, 1]),
        **dict.fromkeys(["active", "chosen"], state.active),
        **dict.fromkeys(["times", "factors", "alphabet"], names),
        **{"X": X, "t": t, "truth": t, "N": N, "state": state, "p": state.posterior, "iterations": counts},
        **{"points": points, "vectors": points, "emission": model.emission, "A": model.A, "pi": model.pi},
        **{"xi": posterior.xi, "xi_sum": posterior.xi_sum, "means": rising[:3], "colour": BLUE, "marked": (0, 1)},
        **{"one": [("x", 0)], "other": [("x", few - 1)], "given": [("z", 1)], "head": (0, 0), "sizes": counts + 1},
    }
    gaussian, line, nearness = Normal([0, 0], square), np.c_[rising**0, rising], np.exp(-abs(rising[:, None] - rising))
    own = {
        **{f"densities.draw_{name}": {"p": gaussian, "x_b": 0.5} for name in ("contours", "principal_axes", "slice")},
        **{f"kernels.draw_{name}": {"weights": rising} for name in ("stems", "weighted_targets")},
        **{f"weights.draw_{name}": {"Phi": line, "w": square[0]} for name in ("least_squares", "error_contour")},
        **{f"clusters.draw_{name}": {"mu": model.emission.means} for name in ("borders", "centres")},
        "clusters.draw_components": model.emission.parameters,
        "clusters.draw_points": {"X": points},
        "images.draw_images": {"rows": rng.random((few, 64)), "labels": names},
        "images.image_axes": {"n_images": few},
        "line.draw_mixture_density": {"model": Mixture(model.pi, three_levels()[0].emission)},
        "curves.draw_basis": {"Phi": line},
        "curves.draw_curves": {"rows": line.T},
        "curves.draw_fits": {"fits": line.T},
        "curves.draw_noise_floor": {"noise": 0.2},
        "curves.draw_truth": {"h": rising},
        "densities.draw_density": {"p": Normal(0, 1)},
        "draws.draw_prior": {"K": nearness},
        "kernels.draw_kernel": {"K": nearness},
        "series.draw_series": {"times": counts},
        "track.draw_track": {"X": points, "truth": points},
        "weights.draw_penalty": {"q": 1, "w": square[0]},
        "weights.draw_strip": {"x": 0.5, "t": 0.5, "noise": 0.2},
        "axes.draw_bars": {"heights": rising},
        "axes.draw_cursor": {"x": 0.5},
        "classification.draw_classes": {"X": points, "t": states % 2},
        "evidence.draw_tangent": {"x": 0.5},
        "ellipses.draw_ellipse": {"mean": square[0]},
        "states.draw_levels": {"emission": three_levels()[0].emission},
        "letters.draw_emissions": {"probabilities": posterior.gamma.T[:2]},
        "letters.set_text": {"text": datasets.opticks()[:N]},
        "sizes.draw_product": {"names": names[:3], "rows": few},
        "sizes.draw_timings": {"sizes": counts[:few] + 1, "seconds": {key: y[:few] for key, y in pair.items()}},
        "networks.draw_network": {"rows": [label, "x"], "observed": "x", "usual": [(label, "x", 0)], "added": []},
        "paths.draw_paths": {"paths": rng.integers(3, size=(N, 4)), "probabilities": rising / N},
        "paths.draw_piles": {"probabilities": posterior.gamma / N},
        "paths.pile_axes": {"gamma": posterior.gamma[0]},
        "regression.draw_alpha_paths": {"paths": rng.normal(size=(26, N)), "iterations": np.arange(26)},
        "regression.draw_predictive": {"phi": state.features(X)},
        "series.draw_changes": {"times": counts},
        "series.draw_forecasts": {"forecasts": {label: three_levels()[0].forecast(t)}},
        "series.draw_regimes": {"times": counts},
        "sparsity.draw_target_plane": {"t": square[1]},
        "trellis.draw_links": {"weights": posterior.xi},
    }
    bound = {}
    for name, draw in functions(plots, lambda signature: "ax" in signature.parameters).items():
        values = usual | own.get(name, {})
        bound[name] = partial(draw, **{key: values[key] for key in inspect.signature(draw).parameters if key in values})
    return complete(bound, "ax")


def timed(action, *arguments):
    """Return the result of a call, and its milliseconds."""
    start = time.process_time()
    result = action(*arguments)
    return result, 1000 * (time.process_time() - start)


def summary(times):
    return f"{statistics.median(times):.0f} ({max(times):.0f})"


def time_players():
    yield "Animation", "Making it, ms", "Frame, ms", "Parameter change, ms", "Presets, kB gzipped", "Drawing them, s"
    for name, make in players().items():
        make()
        player, making = timed(make)
        page, drawing = timed(player.to_html)
        face, frames, changes = player.face, [], []
        for values in itertools.product(*(control.presets for control in player.controls.values())):
            for widget, value in zip(face.parameters.values(), values, strict=True):
                if widget.value != value:
                    changes.append(timed(setattr, widget, "value", value)[1])
            frames += [timed(setattr, face.step, "value", step)[1] for step in range(face.run.last + 1)]
        size = len(gzip.compress(page.encode())) / 1000
        yield name, f"{making:.0f}", summary(frames), summary(changes), f"{size:.0f}", f"{drawing / 1000:.1f}"


def time_drawings():
    yield "Drawing, as a whole picture", "N = 20, ms", "N = 2,000, ms"
    small, large = drawings(20), drawings(2000)
    warnings.filterwarnings("ignore", "constrained_layout")  # some drawings count on others to set their limits
    for name in small:
        yield name, *(f"{timed(Picture, Panel(name, draws[name]))[1]:.0f}" for draws in (small, large))


def time_datasets():
    yield "Data set", "As it comes, ms", "N = 1,000,000, ms"
    for name in datasets.__all__:
        load = getattr(datasets, name)
        parameters = inspect.signature(load).parameters
        small = [np.ones((100, 1))] if "X" in parameters else []
        large = [np.ones((10**6, 1))] if "X" in parameters else [10**6] if "N" in parameters else None
        load(*small)
        yield name, f"{timed(load, *small)[1]:.2f}", f"{timed(load, *large)[1]:.0f}" if large else "–"


TABLES = {"datasets": time_datasets, "drawings": time_drawings, "players": time_players}

if __name__ == "__main__":
    for table in sys.argv[1:] or TABLES:
        rows = TABLES[table]()
        head = next(rows)
        for row in itertools.chain([head, ["---"] + ["--:"] * (len(head) - 1)], rows):
            print("|", " | ".join(row), "|", flush=True)
        print()
