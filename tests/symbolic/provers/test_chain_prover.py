"""The chain prover and the refuter, each alone, on claims about hidden Markov models."""

from random import Random

import numpy as np
import pytest
import sympy

from prml_core.equations.hmm import inference
from prml_core.equations.hmm.inference import (
    X,
    after,
    alpha,
    alpha_hat,
    beta,
    beta_hat,
    c,
    emit,
    f,
    gamma,
    h,
    move,
    omega,
    p,
    up_to,
    xi,
)
from prml_core.equations.hmm.model import K, N, Z, m, n, posterior
from prml_core.symbolic import (
    Result,
    Rule,
    check,
    derive,
    evaluate,
    explicit,
    hidden_markov,
    ln,
    max_over,
    product,
    sum_over,
    total,
)
from prml_core.symbolic.errors import Unsupported
from prml_core.symbolic.printing import latex, text
from prml_core.symbolic.provers import prove
from prml_core.symbolic.provers.chain_prover import ChainProver
from prml_core.symbolic.refuter import refute

ONE = sympy.S.One

TRUE = {name: (x.lhs, x.rhs) for name, x in vars(inference).items() if isinstance(x, Result)} | {
    "the likelihood is a sum over paths": (p(X), sum_over(Z, p(X, Z))),
    "the rest of the path sums out": (sum_over(Z.without(n), p(Z, given=X)), gamma),
    "an observation sums out": (sum_over(X[n], p(up_to(n))), p(up_to(n - 1))),
    "an empty list is certain": (beta(N), ONE),
    "two free times": (p(X.span(m, n), Z[n]), p(X.span(m, n), given=Z[n]) * p(Z[n])),
    "a sum is linear": (sum_over(Z[n], gamma + 2 * alpha_hat), 3 * ONE),
    "a bound variable is not the free one": (gamma * sum_over(Z[n], gamma), gamma),
    "a partial product telescopes": (product(m, n + 1, N, c(m)), p(after(n), given=up_to(n))),
    "a ratio telescopes": (product(m, 1, n, p(up_to(m)) / p(up_to(m - 1))), p(up_to(n))),
    "logarithms telescope": (total(m, 1, N, ln(c(m))), ln(p(X))),
    "the maximum of a logarithm": (max_over(Z[n], ln(gamma)), ln(max_over(Z[n], gamma))),
}

FALSE = {
    Rule.MARKOV_FACTORS: {
        "the observations are Markov": (p(X[n], given=up_to(n - 1)), p(X[n], given=X[n - 1])),
        "the past and future are independent outright": (p(X), p(up_to(n)) * p(after(n))),
        "an observation blocks a path": (p(up_to(n - 1), given=(X[n], Z[n + 1])), p(up_to(n - 1), given=X[n])),
        "the wrong state is dropped from 13.26": (p(up_to(n - 1), given=(Z[n - 1], Z[n])), p(up_to(n - 1), given=Z[n])),
        "the wrong state is dropped from 13.27": (p(after(n), given=(Z[n], Z[n + 1])), p(after(n), given=Z[n])),
        "a transition ignores its own observation": (p(Z[n], given=(Z[n - 1], X[n])), move(n)),
        "the next observation ignores the data": (p(X.next, given=X), p(X.next)),
        "the last state screens off nothing": (p(Z.next, given=(Z[N], X)), p(Z.next, given=X)),
        "states are independent given the data": (xi, gamma(n - 1) * gamma),
        "filtering is smoothing": (alpha_hat, gamma),
    },
    Rule.PRODUCT_RULE: {
        "alpha is a conditional": (alpha, p(up_to(n), given=Z[n])),
        "gamma is not normalised": (gamma, alpha * beta),
        "the transition runs backwards": (alpha, emit(n) * sum_over(Z[n - 1], alpha(n - 1) * p(Z[n - 1], given=Z[n]))),
        "xi has no emission": (xi, alpha(n - 1) * move(n) * beta / p(X)),
        "xi is multiplied by c": (xi, c * alpha_hat(n - 1) * emit(n) * move(n) * beta_hat),
        "xi has no c": (xi, alpha_hat(n - 1) * emit(n) * move(n) * beta_hat),
        "the forward step has no c": (alpha_hat, inference.scaled_forward.rhs),
        "the backward step has the earlier c": (c * beta_hat, inference.scaled_backward.rhs),
        "gamma is divided by c": (gamma, alpha_hat * beta_hat / c),
    },
    Rule.SUM_RULE: {
        "beta sums to one": (sum_over(Z[n], beta), ONE),
        "a transition sums to one over its parent": (sum_over(Z[n - 1], move(n)), ONE),
        "a square sums to one": (sum_over(Z[n], move(n) ** 2), ONE),
        "a reciprocal sums to one": (sum_over(Z[n], 1 / move(n)), ONE),
        "a sum that is worth K is dropped": (sum_over(Z[n + 1], alpha), alpha),
        "a sum is worth K once its leaf has gone": (sum_over((Z[n - 1], Z[n]), move(n)), ONE),
        "a parent is summed out before its child": (sum_over(Z[n], move(n) * emit(n)), ONE),
    },
    Rule.LINEARITY: {
        "a bound variable is captured": (sum_over(Z[n], p(Z[n]) * p(X[n])), sum_over(Z[n], p(Z[n]) ** 2 * emit(n))),
        "an inner sum captures a free variable": (
            sum_over(Z[n], move(n) * p(Z[n])),
            sum_over((Z[n], Z[n - 1]), move(n) ** 2 * p(Z[n - 1])),
        ),
        "a factor leaves its own sum": (beta, emit(n + 1) * sum_over(Z[n + 1], beta(n + 1) * move(n + 1))),
        "a sum of products splits": (p(X), sum_over(Z[n], alpha) * sum_over(Z[n], beta)),
        "a logarithm passes a sum": (ln(p(X)), sum_over(Z[N], ln(alpha(N)))),
    },
    Rule.MERGING: {
        "beta holds the present observation": (beta, p(X.span(n, N), given=Z[n])),
        "the backward step emits too early": (beta, sum_over(Z[n + 1], beta(n + 1) * emit(n) * move(n + 1))),
        "true only at the first step": (alpha, p(Z[n]) * emit(n)),
        "true only at the last step": (p(X), sum_over(Z[n], alpha)),
        "true only for N = 2": (p(X), p(X[1], X[2])),
        "true only up to N = 4": (p(X), p(X[1], X[2], X[N - 1], X[N])),
        "true only up to n = 4": (p(up_to(n)), p(X[1], X[2], X[n - 1], X[n])),
        "false only at the first step": (p(X[1], given=(Z[n], X[n])), p(X[1], given=Z[n])),
        "false only at the last step": (p(X[N], given=(Z[n], X[n])), p(X[N], given=Z[n])),
        "true only for interior n": (p(X[1], X[N], given=(Z[n], X[n])), p(X[1], X[N], given=Z[n])),
        "false only when two times meet": (p(X[m], given=(Z[m], X[n])), emit(m)),
    },
    Rule.TELESCOPING: {
        "the first c is missing": (p(X), product(m, 2, N, c(m))),
        "the last c is missing": (alpha, product(m, 1, n - 1, c(m)) * alpha_hat),
        "beta has one c too many": (beta, product(m, n, N, c(m)) * beta_hat),
        "a product is unrolled at N = 2": (product(m, 2, N, move(m)), move(2)),
        "the factors only look like c": (p(X), p(X[1]) * product(m, 2, N, p(X[m], given=X[m - 1]))),
        "the factors do not move with the index": (product(m, 1, n, c(n)), p(up_to(n))),
        "the joint has no first factor": (p(X, Z), product(m, 2, N, f(m))),
        "a sum over time is taken for a product": (total(m, 1, N, c(m)), p(X)),
    },
    Rule.MAXIMUM: {
        "a maximum is one": (max_over(Z[n], move(n)), ONE),
        "a maximum is a sum": (max_over(Z, p(X, Z)), p(X)),
        "a maximum passes a sum": (max_over(Z[n], sum_over(Z[n - 1], xi)), sum_over(Z[n - 1], max_over(Z[n], xi))),
        "a negative factor leaves a maximum": (max_over(Z[n], -gamma), -max_over(Z[n], gamma)),
        "a subtracted logarithm leaves a maximum": (max_over(Z[n], -ln(gamma)), -max_over(Z[n], ln(gamma))),
        "omega has no logarithm": (omega, max_over(Z.span(1, n - 1), p(up_to(n), Z.span(1, n)))),
        "omega starts with no prior": (omega(1), ln(emit(1))),
        "omega is the logarithm of alpha": (omega, ln(alpha)),
        "the best path is greedy": (omega(2), max_over(Z[1], ln(h)) + max_over(Z[1], ln(f(2)))),
    },
}
false_claims = pytest.mark.parametrize(
    ("lhs", "rhs"), [pytest.param(*claim, id=name) for claims in FALSE.values() for name, claim in claims.items()]
)


@pytest.mark.parametrize("name", TRUE)
def test_a_true_claim_is_proved(name):
    assert check(*TRUE[name]).status == "proved"


@false_claims
def test_the_prover_alone_proves_no_false_claim(lhs, rhs):
    with pytest.raises(Unsupported):
        prove(lhs, rhs)


@false_claims
def test_the_refuter_alone_refutes_each_false_claim(lhs, rhs):
    assert refute(lhs, rhs)


def test_the_prover_and_the_refuter_agree_on_random_independences():
    blocks = [*(chain[n + step] for chain in (X, Z) for step in (-1, 0, 1)), up_to(n - 1), after(n), Z.span(1, n), Z[N]]
    random, verdicts = Random(0), set()
    for _ in range(40):
        of, dropped, *kept = random.sample(blocks, 4)
        sides = p(of, given=(dropped, *kept)), p(of, given=tuple(kept))
        verdicts.add((ChainProver(set()).proves(*sides), bool(refute(*sides))))
    assert verdicts == {(True, False), (False, True)}


def test_a_claim_that_fails_only_on_long_chains_is_not_proved():
    ends = (X.span(1, 4), X.span(N - 3, N))
    assert check(p(X), p(*ends)).status == "undecided"  # false from N = 9


def test_a_claim_that_counts_states_is_left_to_the_sum_prover():
    assert Rule.MERGING not in check(sum_over(Z[n + 1], alpha), K * alpha).rules
    assert check(sum_over(Z[n + 1], alpha), K * alpha)


def test_two_distributions_are_not_taken_for_one():
    for other in (hidden_markov(Z, X, r"\mathbf{U}"), posterior):
        with pytest.raises(Unsupported):
            prove(p(Z[n]), other(Z[n]))


def test_the_range_and_positivity_are_stated():
    verdict = check(inference.forward.lhs, inference.forward.rhs)
    assert list(map(str, verdict.conditions)) == ["2 ≤ n ≤ N", "positive probabilities"]
    assert Rule.MERGING in verdict.rules


def test_a_derivation_states_only_its_tightest_range():
    steps = derive("0", alpha, (alpha.body, "Write it out"), (inference.forward.rhs, "Take one step"))
    assert repr(steps).endswith("given 2 ≤ n ≤ N and positive probabilities.")


def test_only_a_model_has_a_next_step():
    with pytest.raises(ValueError, match="leaves its range"):
        check(p(Z[N + 1]), p(Z[N]))
    with pytest.raises(ValueError, match="no part of the chain"):
        posterior(Z.next)


def test_printing_follows_prml():
    assert text(p(up_to(n), given=Z[n])) == "p(x_1, …, x_n | z_n)"
    assert text(p(X.next, given=X)) == "p(x_(N+1) | X)"
    assert text(hidden_markov(Z, X, r"\mathbf{U}")(X[n], given=Z[n])) == "p(x_n | z_n, U)"
    assert latex(max_over(Z[n], gamma) * c) != latex(max_over(Z[n], gamma * c))
    assert latex(max_over(Z[n], gamma) + c) != latex(max_over(Z[n], gamma + c))


def test_evaluation_takes_a_transition_matrix_for_each_step():
    rng = np.random.default_rng(0)
    pi, A, L = rng.dirichlet([1, 1]), rng.dirichlet([1, 1], size=(2, 2)), 3 * rng.random((3, 2))
    pair = np.einsum("i,ij,j,jk,k->jk", pi * L[0], A[0], L[1], A[1], L[2])
    np.testing.assert_allclose(evaluate(xi, {p: (pi, A, L), n: 3}, over=(Z[n - 1], Z[n])), pair / pair.sum())
    with pytest.raises(ValueError, match="must have shapes"):
        evaluate(p(X), {p: (pi, A, L[:2])})


def test_a_model_expands_to_plain_sympy():
    sizes = {N: 2, K: 2, n: 2}
    assert sympy.cancel(explicit(sum_over(Z[n], move(n)), sizes)) == 1
    assert sympy.cancel(explicit(sum_over(Z[n - 1], move(n)), sizes)) != 1
