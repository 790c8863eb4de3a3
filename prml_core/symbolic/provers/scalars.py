"""Coefficients: rational functions of symbols and of atoms, which stand for traces, determinants and logarithms."""

from collections.abc import Hashable, Iterable, Mapping
from functools import cache, lru_cache
from typing import Any

import sympy
from sympy import Dummy, Expr, S, Symbol

from prml_core.symbolic.errors import Unsupported
from prml_core.symbolic.provers import ratios
from prml_core.symbolic.provers.arithmetic import raised
from prml_core.symbolic.provers.words import degree, tidy

TRIAL_DIVISION_LIMIT = 10_000
MAX_FACTORED = 12  # a sum's symbols, and its degree. SymPy stalls on the 16 symbols of a 4×4 determinant
Powers = dict[Expr, Expr]  # each factor's exponent


def product_of(powers: Powers) -> Expr:
    return sympy.Mul(*(base**exponent for base, exponent in powers.items()))


def is_plainly_positive(value: Expr) -> bool:
    """Asked for the sign of a sum, SymPy may set about finding its roots."""
    return all(term.is_positive for term in sympy.Add.make_args(value))


def _factored(value: Expr) -> Powers:
    if not (totals := value.atoms(sympy.Add)):
        return value.as_powers_dict()
    if max(degree(value), *(len(total.free_symbols) for total in totals)) > MAX_FACTORED:
        return sympy.factor_terms(value).as_powers_dict()
    if not any(leaf.has(sympy.Add) for leaf in ratios.leaves(value)):  # SymPy looks inside √(a + b) too
        return ratios.factored(value)
    return sympy.factor(value).as_powers_dict()


@lru_cache(maxsize=5_000)
def factorise(value: Expr) -> Mapping[Expr, Expr]:
    """Return each factor that we can find, with its exponent. Numbers are split into −1 and primes."""
    powers: Powers = {}
    for base, exponent in _factored(value).items():
        if base.is_Rational and (base > 0 or exponent.is_integer):
            pieces = {S(prime): count for prime, count in base.factors(TRIAL_DIVISION_LIMIT).items()}
        elif base.is_Add and base.could_extract_minus_sign() and exponent.is_integer:
            pieces = {S.NegativeOne: 1, -base: 1}
        else:
            pieces = {base: 1}
        for piece, count in pieces.items():
            powers[piece] = powers.get(piece, S.Zero) + count * exponent
    return {base: exponent for base, exponent in powers.items() if base != 1}


def positive_power(value: Expr, exponent: Expr) -> Expr:
    """Raise a positive value, so that it meets the powers of its reciprocal."""
    powers = factorise(value)
    unsure = sympy.ordered(base for base in powers if not (base.is_number or is_plainly_positive(base)))
    if (first := next(unsure, None)) is not None and powers[first].is_negative:
        return raised(tidy(1 / value), -exponent)
    return raised(value, exponent)


@lru_cache(maxsize=20_000)
def _free_symbols(value: Expr) -> frozenset[Symbol]:
    return frozenset(value.free_symbols)


@cache
def _atom(number: int, positive: bool, integer: bool) -> Dummy:
    """Every proof numbers its atoms from nought, so arithmetic done for one line or attempt serves the next too."""
    return Dummy(f"Atom_{number:04}", real=True, positive=positive or None, integer=integer or None)


class Scalars:
    """The atoms of one proof, and what the claim's own denominators say is not zero. No atom may leave its proof."""

    def __init__(self) -> None:
        self.atoms: dict[Hashable, Dummy] = {}
        self.keys: dict[Expr, Any] = {}
        self.hidden: dict[Dummy, frozenset[Symbol]] = {}
        self.logarithms: dict[Expr, Expr] = {}  # for each atom ln|x|, its x
        self.signs: dict[Expr, int] = {}  # for each such x whose sign the claim's logarithms settle
        self.nonzero: set[Expr] = set()
        self.assumed_nonzero: list[Expr] = []

    def atom(self, key: Hashable, symbols: Iterable[Symbol], *, positive: bool = False, integer: bool = False) -> Dummy:
        """Return the atom for a key, given the symbols on which its value depends."""
        if key not in self.atoms:
            self.atoms[key] = _atom(len(self.atoms), positive, integer)
            self.keys[self.atoms[key]], self.hidden[self.atoms[key]] = key, frozenset(symbols)
        return self.atoms[key]

    def symbols(self, *values: Expr) -> frozenset[Symbol]:
        """Return the symbols on which values depend, those hidden inside atoms included."""
        return frozenset().union(*[self.hidden.get(x, (x,)) for value in values for x in _free_symbols(value)])

    def note_nonzero(self, value: Expr) -> None:
        if value == 0:
            raise Unsupported("the claim divides by zero, or takes its logarithm")
        self.nonzero |= {base for base, exponent in factorise(value).items() if exponent.is_nonzero}

    def reciprocal(self, value: Expr) -> Expr:
        self.note_nonzero(value)
        return 1 / value

    def is_nonzero(self, value: Expr) -> bool:
        if value.is_Number:
            return value != 0
        return all(base.is_nonzero or base in self.nonzero for base in factorise(value))

    def may_divide_by(self, value: Expr) -> bool:
        """Say whether a value is not zero. A plain symbol is assumed not to be, and the proof says so."""
        if not value.is_Number:
            for base in factorise(value):
                if type(base) is Symbol and not self.is_nonzero(base):
                    self.nonzero.add(base)
                    self.assumed_nonzero.append(base)
        return self.is_nonzero(value)

    def log(self, value: Expr) -> Expr:
        """Return the logarithm of a positive value as ∑ exponent·ln|factor|, which needs no factor's sign."""
        self.note_nonzero(value)
        powers = factorise(value)
        match [base for base, n in powers.items() if not (base.is_number or is_plainly_positive(base) or n.is_even)]:
            case [base] if powers[base].is_odd and (sign := S.NegativeOne ** powers.get(S.NegativeOne, 0)).is_Integer:
                self.signs.setdefault(base, sign)
        return sympy.Add(*(exponent * self._log_magnitude(base) for base, exponent in powers.items()))

    def exp(self, value: Expr) -> Expr:
        """Return the exponential, with exp(c ln x) as a power of x wherever x is positive and c is a number."""
        factors = []
        for term in sympy.Add.make_args(value):
            c, atom = term.as_coeff_Mul()
            base = self.logarithms.get(atom)
            factors.append(raised(base, c) if base is not None and base.is_positive else raised(sympy.E, term))
        return sympy.Mul(*factors)

    def _log_magnitude(self, factor: Expr) -> Expr:
        if factor.is_number:
            return sympy.log(abs(factor))
        self.logarithms[atom := self.atom(("ln", factor), self.symbols(factor))] = factor
        return atom
