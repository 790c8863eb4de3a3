"""The frames of `kalman-filter`. Every belief is about Cz_n, the state as the sensor would see it with no noise."""

from math import floor, log10
from typing import Any, NamedTuple

import numpy as np
from matplotlib.axes import Axes

from prml_core.lds import LDS, Moments
from prml_core.plots import BLUE, GREEN, INK, ORANGE, MovingPanel
from prml_core.plots.axes import true_minus
from prml_core.plots.lds.series import draw_band, draw_series
from prml_core.plots.lds.track import draw_ellipses, draw_path, draw_track
from prml_core.widgets.player import Run, spread

MOST_STEPS, MOST_POINTS = 24, 250
GRID = np.linspace(-3.5, 3.5, 29)
STYLES: dict[str, dict[str, Any]] = {
    "last estimate": {"color": INK, "alpha": 0.5, "linewidth": 1.1},
    "prediction": {"color": ORANGE, "linestyle": "--"},
    "observation": {"color": GREEN, "linestyle": ":"},
    "corrected": {"color": BLUE},
}


class Frame(NamedTuple):
    """A step before or after its correction."""

    n: int
    is_corrected: bool
    beliefs: dict[str, tuple[np.ndarray, np.ndarray]]
    """The mean and covariance of each Gaussian that is known so far, under its name in `STYLES`."""

    @property
    def origin(self) -> np.ndarray:
        """The last estimate, or the prior's mean at the first step."""
        return next(iter(self.beliefs.values()))[0]

    def gaussian(self, name: str) -> Moments:
        """Return one Gaussian, or no rows if it is not known or is partly missing."""
        mean, V = self.beliefs.get(name, (np.nan * self.origin, np.diag(self.origin)))
        count = int(np.isfinite(mean).all())
        return Moments(mean[None][:count], V[None][:count])


def filter_run(model: LDS, X: np.ndarray, times: np.ndarray, xlabel: str, ylabel: str) -> Run:
    """Return two frames for each step that is drawn: the whole sequence so far, and a close-up of that step."""
    C, steps = model.C, list(model.filter_steps(X))
    filtered = Moments(np.array([C @ step.mu for step in steps]), np.array([C @ step.V @ C.T for step in steps]))
    frames, captions = [], []
    for n in spread(len(X), MOST_STEPS):
        step = steps[n]
        before = {"last estimate": (filtered.means[n - 1], filtered.covariances[n - 1])} if n else {}
        before["prediction"] = C @ step.predicted, C @ step.P @ C.T
        after = before | {"observation": (step.x, model.Sigma), "corrected": (C @ step.mu, filtered.covariances[n])}
        frames += [Frame(n, False, before), Frame(n, True, after)]
        when = f"n = {n + 1}" if times[n] == n + 1 else f"n = {n + 1} ({true_minus(f'{times[n]:.10g}')})"
        gains = true_minus(" and ".join(f"{value:z.2f}" for value in np.diagonal(C @ step.K)))
        moved = f"a gain of {gains} gives" if len(C) == 1 else f"gains of {gains} give"
        outcome = "nothing is seen, so it stays" if np.isnan(step.x).all() else moved
        captions.append(f"{when}, predict: {_in_words(*before['prediction'])}")
        captions.append(f"{when}, correct: {outcome} {_in_words(*after['corrected'])}")
    if len(C) == 1:
        return Run([_series(frames, filtered, X[:, 0], times, xlabel, ylabel), _bells(frames)], captions)
    return Run([_track(frames, filtered, X, xlabel, ylabel), _rings(frames)], captions)


def _in_words(mean: np.ndarray, V: np.ndarray) -> str:
    """Give each mean to the second digit of its standard deviation."""
    parts = []
    for value, deviation in zip(mean.tolist(), abs(V.diagonal()) ** 0.5, strict=True):
        mean_shown = round(value, 1 - floor(log10(deviation))) if deviation else value
        parts.append(f"{mean_shown:z,.12g} ± {float(f'{deviation:.2g}'):,g}")
    return true_minus(" and ".join(parts))


def _so_far(frame: Frame) -> np.ndarray:
    count = frame.n + frame.is_corrected
    return np.linspace(0, count - 1, min(count, MOST_POINTS)).round().astype(int)


def _reach(frames: list[Frame], deviations: float) -> np.ndarray:
    """Return a half-width for each column that holds most steps. A broad prior or an outlier would hide the rest."""
    reaches = [
        np.fmax.reduce(
            [abs(mean - frame.origin) + deviations * abs(V.diagonal()) ** 0.5 for mean, V in frame.beliefs.values()]
        )
        for frame in frames[3::2]
    ]
    return np.minimum(np.max(reaches, axis=0), 4 * np.median(reaches, axis=0))


def _series(frames: list[Frame], filtered: Moments, x: np.ndarray, times: np.ndarray, *labels: str) -> MovingPanel:
    mean, deviation = filtered.means[:, 0], abs(filtered.covariances[:, 0, 0]) ** 0.5

    def stage(ax: Axes) -> None:
        draw_series(ax, times, x, *labels)
        ax.update_datalim(np.c_[times, mean])
        ax.set_title("The filter so far")

    def move(ax: Axes, step: int) -> None:
        frame = frames[step]
        past, (centre, V) = _so_far(frame), frame.beliefs["prediction"]
        draw_band(ax, times[past], mean[past], deviation[past], "filtered, ± 1 s.d.")
        bar = centre + abs(V[0]) ** 0.5 * [-1, 0, 1]
        ax.plot([times[frame.n]] * 3, bar, "D-", color=ORANGE, markevery=[1], label="prediction, ± 1 s.d.")
        seen = frame.gaussian("observation").means[:, 0]
        ax.plot([times[frame.n]] * len(seen), seen, "X", color=GREEN, markersize=8, label="this observation")

    return MovingPanel("The filtered mean and its band follow the observations, one step at a time.", stage, move=move)


def _bells(frames: list[Frame]) -> MovingPanel:
    reach = _reach(frames, 2.5).item()
    narrowest = max(min(abs(frame.beliefs["corrected"][1].item()) for frame in frames[1::2]) ** 0.5, reach / 100)

    def stage(ax: Axes) -> None:
        ax.set(title="This step", xlabel="distance from the last estimate", ylabel="density")
        ax.set(xlim=(-reach, reach), ylim=(0, 0.43 / narrowest))

    def move(ax: Axes, step: int) -> None:
        for name, style in STYLES.items():
            means, covariances = frames[step].gaussian(name)
            deviation = np.maximum(abs(covariances[:, 0]) ** 0.5, reach / 100)
            x, height = means - frames[step].origin + deviation * GRID, np.exp(-(GRID**2) / 2) / deviation
            ax.plot(x.ravel(), height.ravel() / np.sqrt(2 * np.pi), label=name, **style)

    alt = "The prediction is wider than the last estimate. The observation pulls it over and narrows it."
    return MovingPanel(alt, stage, move=move)


def _track(frames: list[Frame], filtered: Moments, X: np.ndarray, xlabel: str, ylabel: str) -> MovingPanel:
    reach = _reach(frames, 1)

    def stage(ax: Axes) -> None:
        draw_track(ax, X, None, xlabel, ylabel)
        for frame in frames[2::2]:
            centre, V = frame.beliefs["prediction"]
            ax.update_datalim(centre + np.outer([-1, 1], np.minimum(abs(V.diagonal()) ** 0.5, reach)))
        ax.set_title("The filter so far")

    def move(ax: Axes, step: int) -> None:
        frame = frames[step]
        past = _so_far(frame)
        draw_path(ax, filtered.means[past], filtered.covariances[past], "filtered, at 1 s.d.")
        draw_ellipses(ax, *frame.gaussian("prediction"), 2, label="prediction", **STYLES["prediction"])
        ax.plot(*frame.gaussian("observation").means.T, "X", color=GREEN, markersize=8, label="this observation")

    return MovingPanel("The filtered path follows the observations. Its ellipses grow in a gap.", stage, move=move)


def _rings(frames: list[Frame]) -> MovingPanel:
    across, up = 1.05 * _reach(frames, 1)

    def stage(ax: Axes) -> None:
        ax.set(title="This step, at 1 s.d.", xlabel="across from the last estimate", ylabel="up from the last estimate")
        ax.set(xlim=(-across, across), ylim=(-up, up))

    def move(ax: Axes, step: int) -> None:
        for name, style in STYLES.items():
            means, covariances = frames[step].gaussian(name)
            draw_ellipses(ax, means - frames[step].origin, covariances, 2, label=name, **style)

    alt = "The predicted ellipse lies ahead of the last estimate. The observation pulls it over and shrinks it."
    return MovingPanel(alt, stage, move=move)
