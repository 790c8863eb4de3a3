"""The letters of one proof, and what is known of each."""

from collections.abc import Hashable, Iterable

from sympy import Expr, S, Symbol

from prml_core.symbolic.budget import Budget
from prml_core.symbolic.provers import words
from prml_core.symbolic.provers.rewriting import Rewriting
from prml_core.symbolic.provers.scalars import Scalars, is_plainly_positive
from prml_core.symbolic.provers.tables import Indices, Table
from prml_core.symbolic.provers.words import Letter, Polynomial, Word, monomial
from prml_core.symbolic.rules import Rule


class Alphabet:
    def __init__(self, used: set[Rule]) -> None:
        self.used, self.budget, self.scalars = used, Budget(), Scalars()
        self.rewriting = Rewriting(self.scalars.may_divide_by, self.budget)
        self.letters: dict[Hashable, Letter] = {}
        self.inverse_of: dict[Letter, Polynomial] = {}  # for each letter that is known to be invertible
        self.inverted: dict[Letter, Polynomial] = {}  # for each letter that was made as an inverse
        self.index_of: dict[Letter, Expr] = {}  # for each column eᵢ
        self.diagonals: list[Letter] = []
        self.sigmoids: dict[Hashable, Letter] = {}  # for each column a, diag(σ(a))
        self.diagonal_of: dict[Letter, Word] = {}  # for each diag(v) of a column that may have any sign, its v
        self.closed_words: dict[Expr, Word] = {}  # for each atom that is a trace or a 1×1 word
        self.diagonal_entries: dict[Expr, tuple[Letter, Letter]] = {}  # for each atom aᵢ, diag(a) and eᵢ
        self.positive: set[Letter] = set()  # the matrices that have only positive entries
        self.stated: list[Polynomial] = []  # the matrices that are given to be positive definite
        self.tables: dict[Letter, Table] = {}
        self.indices = Indices()

    def letter(
        self,
        key: Hashable,
        rows: Expr,
        cols: Expr,
        symbols: Iterable[Symbol] = (),
        *,
        symmetric: bool = False,
        definite: bool = False,
        heavy: bool = False,
    ) -> Letter:
        """Return the letter for a key. Keys are expressions and tuples, so no reader's name can clash with ours."""
        if key not in self.letters:
            rank, inputs = 2 * len(self.letters), frozenset(symbols) | rows.free_symbols | cols.free_symbols
            letter = self.letters[key] = Letter(rows, cols, rank, inputs, heavy, definite, key)
            letter.T = letter if symmetric or definite else Letter(cols, rows, rank + 1, inputs, heavy)
            letter.T.T = letter
        return self.letters[key]

    def unit(self, index: Expr, size: Expr) -> Word:
        if size == 1:
            return ()
        self.used.add(Rule.ENTRIES)
        letter = self.letter(("unit", index, size), size, S.One, index.free_symbols)
        self.index_of[letter] = index
        return (letter,)

    def ones(self, size: Expr) -> Letter:
        return self.letter(("ones", size), size, S.One)

    def diagonal(self, key: Hashable, size: Expr, symbols: Iterable[Symbol]) -> Letter:
        """Return the letter for a diagonal matrix with positive entries."""
        return self.note_diagonal(self.letter(("diagonal", key), size, size, symbols, definite=True))

    def sigmoid(self, a: Polynomial, size: Expr) -> Polynomial:
        """Return σ(a) as Y·1 for a diagonal Y between 0 and I, or as 1 − Y·1 if Y is that of σ(−a)."""
        key, opposite = ((size, frozenset(P.items())) for P in (a, words.add({}, a, S.NegativeOne)))
        if key not in self.sigmoids and opposite in self.sigmoids:
            self.used.add(Rule.SIGMOID)
            return {(self.ones(size),): S.One, (self.sigmoids[opposite], self.ones(size)): S.NegativeOne}
        self.sigmoids[key] = self.diagonal(("sigmoid", key), size, self.symbols(a))
        return monomial(self.sigmoids[key], self.ones(size))

    def diagonal_matrix(self, column: Word) -> Word:
        """Return diag(column), taking out the diagonal matrices that the column begins with."""
        first, *rest = column
        if rest and first in self.diagonals:
            return first, *self.diagonal_matrix(tuple(rest))
        if column == (self.ones(first.rows),):
            return ()
        if not rest and first in self.index_of:
            return first, first.T
        symbols = self.symbols(monomial(*column))
        letter = self.letter(("diag", column), first.rows, first.rows, symbols, symmetric=True)
        self.diagonal_of[letter] = column
        return (self.note_diagonal(letter),)

    def note_diagonal(self, letter: Letter) -> Letter:
        if letter not in self.diagonals:
            for other in self.diagonals:
                if other.rows == letter.rows:
                    self.rewriting.pending.append({(letter, other): S.One, (other, letter): S.NegativeOne})
            self.diagonals.append(letter)
        return letter

    def orthogonal(self, key: Hashable, size: Expr, symbols: Iterable[Symbol]) -> Letter:
        U = self.letter(key, size, size, symbols)
        if U not in self.inverse_of:
            for letter in (U, U.T):
                self.inverse_of[letter] = monomial(letter.T)
                self.rewriting.pending.append({(letter, letter.T): S.One, (): S.NegativeOne})
        return U

    def symbols(self, polynomial: Polynomial) -> frozenset[Symbol]:
        in_letters = {symbol for word in polynomial for letter in word for symbol in letter.symbols}
        return self.scalars.symbols(*polynomial.values()) | in_letters

    def delta_indices(self, atom: Expr) -> tuple[Expr, ...]:
        """Return i and j if an atom is eᵢᵀeⱼ, and otherwise nothing."""
        match self.closed_words.get(atom):
            case (row, column) if row.T in self.index_of and column in self.index_of:
                return self.index_of[row.T], self.index_of[column]
        return ()

    def is_positive(self, word: Word) -> bool:
        """Say whether a 1×1 word picks or adds up positive entries, of which there is at least one."""
        ends, middle = (word[0].T, word[-1]), word[1:-1]
        ones = [end for end in ends if end.key == ("ones", end.rows) and end.rows.is_positive]
        return (
            all(end in ones or end in self.index_of for end in ends)
            and all(x in self.positive or (x.definite and x in self.diagonals) for x in middle)
            and bool(ones or self.positive.intersection(middle))
        )

    def is_invertible(self, word: Word) -> bool:
        return all(letter.definite or letter in self.inverse_of for letter in word)

    def has_inverse(self, P: Polynomial) -> bool:
        (word, c), *others = P.items()
        is_product = not others and self.is_invertible(word) and self.scalars.is_nonzero(c)
        return is_product or self.is_definite(P) or ("inverse", frozenset(P.items())) in self.letters

    def invertibles(self, size: Expr) -> list[Polynomial]:
        """Return each letter of a size that is known to be invertible, and its inverse."""
        known = [(monomial(letter), inverse) for letter, inverse in self.inverse_of.items() if letter.rows == size]
        return [matrix for pair in known for matrix in pair]

    def is_definite(self, P: Polynomial) -> bool:
        """Say whether P is a positive sum of words Xᵀ S X, with S definite or absent, and one of them invertible.

        A word with a sigmoid Y in its middle may be subtracted from the same word without it, as in Y − Y².
        """
        if any(_is_positive_multiple(P, stated) for stated in self.stated):
            return True
        if not (all(map(_is_sandwich, P)) and any(map(self.is_invertible, P))):
            return False
        bound = words.collect((self._above(word) if c.is_negative else word, c) for word, c in P.items())
        return all(c.is_positive and _is_sandwich(word) for word, c in bound.items())

    def state_definite(self, P: Polynomial) -> None:
        """Take a matrix to be positive definite, and so its inverse."""
        if P not in self.stated:
            self.stated.append(P)
        for letter, original in self.inverted.items():
            letter.definite |= letter.T is letter and _is_positive_multiple(original, P)

    def _above(self, sandwich: Word) -> Word:
        """Return a word that is no less, by leaving out a sigmoid from the middle, since Y < I and Y² < Y."""
        middle = len(sandwich) // 2
        if sandwich and sandwich[middle] in self.sigmoids.values():
            self.used.add(Rule.SIGMOID)
            return sandwich[:middle] + sandwich[middle + 1 :]
        return sandwich


def _is_positive_multiple(P: Polynomial, Q: Polynomial) -> bool:
    if not P or P.keys() != Q.keys():
        return False
    ratio = words.cancel(next(c / Q[word] for word, c in P.items()))
    return is_plainly_positive(ratio) and not words.add(P, Q, -ratio)


def _is_sandwich(word: Word) -> bool:
    return word == words.transpose_word(word) and (len(word) % 2 == 0 or word[len(word) // 2].definite)
