"""What every model that fits a family to data must ask of it, before EM and after."""

import warnings
from collections.abc import Collection
from typing import TypeAlias

from prml_core.distributions.base import Distribution
from prml_core.distributions.rows import Rows
from prml_core.numerics.em import fixed_names
from prml_core.numerics.errors import SpikeWarning

Family: TypeAlias = type[Distribution] | Distribution
"""A family, or any member of one."""


def width(family: Family, name: str) -> int | None:
    """Return the number of columns that the argument of this name asks for, if it asks."""
    if isinstance(family, Distribution):
        return family.n_columns
    if isinstance(family, type) and issubclass(family, Distribution):
        return family.only_width
    raise TypeError(f"{name} must be a family, such as Gaussian, or a member of one, not {family!r}")


def entries_to_fit(family: Family, data: Rows, K: int, n_starts: int, for_em: int, for_each_state: int) -> int:
    """Return about how many numbers a fit holds at its peak, given the model's own for EM and for each state."""
    state_size, n_features = family.sizes(data.values)
    clustering = len(data) * (4 * n_features + 11)
    models = 4 * n_starts + 8  # Each run keeps a few, and an update makes several more.
    return max(for_em, clustering) + models * K * (for_each_state + state_size)


def first_member(family: Family, data: Rows, K: int, names: tuple[str, str]) -> Distribution:
    """Return the member from which the starts are made. `names` are those of the arguments `family` and `K`."""
    member = family if isinstance(family, Distribution) else family.blank(data.values, K)
    if member.n_states != K:
        raise ValueError(f"{names[1]} is {K}, but the {names[0]} has {member.n_states}")
    return member.suited_to(data.unpacked())


def held_names(fixed: Collection[str], own: list[str], whole: str, member: Distribution) -> set[str]:
    """Return the parameters to hold, among a model's `own` and its member's. `whole` stands for all of the latter."""
    names = fixed_names(fixed, [*own, whole, *member.parameters])
    return names.union(member.parameters) if whole in names else names


def collapse(member: Distribution, data: Rows, fixed: Collection[str] = ()) -> tuple[bool, list[str]]:
    """Return whether any variance has collapsed, and what each spike sits on."""
    if set(fixed) >= member.parameters.keys() or member.widened(data.values) is None:
        return False, []
    return True, member.spikes(data.values, data.names)


def warn_of_fill_values(member: Distribution, data: Rows) -> None:
    """Warn the user of the calling function if a value looks like a code for missing data."""
    for d, value in member.fill_values(data.unpacked())[:1]:
        message = (
            f"The value {value:.12g} repeats in column {data.names[d]!r}, far from all others, and was fitted as data. "
            "If it stands for missing data, replace it by NaN"
        )
        warnings.warn(message, SpikeWarning, stacklevel=3)
