"""Inference in a hidden Markov model: the messages, and what they obey. PRML 13.2.2 to 13.2.5."""

from sympy import Expr, S

from prml_core.equations.hmm.model import N, Z, m, n
from prml_core.symbolic import (
    Observations,
    Result,
    Task,
    hidden_markov,
    ln,
    max_over,
    notation,
    product,
    sum_over,
    total,
)
from prml_core.symbolic.expressions import Probability, parts
from prml_core.symbolic.page.forms import Form

X = Observations("x", N)
p = hidden_markov(Z, X)  # the parameters are fixed throughout, so they are not written


def up_to(time: Expr | int) -> Expr:
    """Return the observations from the first to this one."""
    return X.span(1, time)


def after(time: Expr | int) -> Expr:
    """Return the observations that follow this one."""
    return X.span(time + 1, N)


def move(time: Expr | int) -> Expr:
    """Return the probability of the transition that arrives at this time."""
    return p(Z[time], given=Z[time - 1])


def emit(time: Expr | int) -> Expr:
    """Return the probability of the observation at this time, given its state."""
    return p(X[time], given=Z[time])


factorisation = Result("13.10", p(X, Z), p(Z[1]) * product(m, 2, N, move(m)) * product(m, 1, N, emit(m)))
early_factors = Result(
    "13.24/a", p(up_to(n), Z.span(1, n)), p(Z[1]) * product(m, 2, n, move(m)) * product(m, 1, n, emit(m))
)
late_factors = Result(
    "13.24/c", p(after(n), given=Z[n]), sum_over(Z.span(n + 1, N), product(m, n + 1, N, move(m) * emit(m)))
)

# Conditional independence. Each name says what is independent of what, once the states in it are known.
past_and_future = Result("13.24", p(X, given=Z[n]), p(up_to(n), given=Z[n]) * p(after(n), given=Z[n]))
past_and_present = Result("13.25", p(up_to(n - 1), given=(X[n], Z[n])), p(up_to(n - 1), given=Z[n]))
past_and_next_state = Result("13.26", p(up_to(n - 1), given=(Z[n - 1], Z[n])), p(up_to(n - 1), given=Z[n - 1]))
future_and_last_state = Result("13.27", p(after(n), given=(Z[n], Z[n + 1])), p(after(n), given=Z[n + 1]))
future_and_present = Result("13.28", p(after(n + 1), given=(Z[n + 1], X[n + 1])), p(after(n + 1), given=Z[n + 1]))
past_present_and_future = Result(
    "13.29", p(X, given=(Z[n - 1], Z[n])), p(up_to(n - 1), given=Z[n - 1]) * emit(n) * p(after(n), given=Z[n])
)
data_and_next_observation = Result("13.30", p(X.next, given=(X, Z.next)), p(X.next, given=Z.next))
data_and_next_state = Result("13.31", p(Z.next, given=(Z[N], X)), p(Z.next, given=Z[N]))

INDEPENDENCE = {
    result.label: result
    for result in (
        past_and_future,
        past_and_present,
        past_and_next_state,
        future_and_last_state,
        future_and_present,
        past_present_and_future,
        data_and_next_observation,
        data_and_next_state,
    )
}


def independence_task(label: str) -> Task:
    """Return the exercise of going from the left side of one property to its right, which the prompt does not show."""
    if label not in INDEPENDENCE:
        raise ValueError(f"the properties are {', '.join(map(repr, INDEPENDENCE))}, not {label!r}")
    result = INDEPENDENCE[label]
    wanted = _probabilities(result.rhs)
    return Task(result.lhs, Form([f"that is the right side of ({label})"], lambda line: _probabilities(line) == wanted))


def _probabilities(line: Expr) -> set[Probability]:
    return {part for part in parts(line) if isinstance(part, Probability)}


# Forward-backward
gamma = notation(r"\gamma(#1)", p(Z[n], given=X), Z[n], indices=(n,), label="13.13")
xi = notation(r"\xi(#1, #2)", p(Z[n - 1], Z[n], given=X), Z[n - 1], Z[n], indices=(n,), label="13.14")
alpha = notation(r"\alpha(#1)", p(up_to(n), Z[n]), Z[n], indices=(n,), label="13.34")
beta = notation(r"\beta(#1)", p(after(n), given=Z[n]), Z[n], indices=(n,), label="13.35")

gamma_from_messages = Result("13.33", gamma, alpha * beta / p(X))
forward = Result("13.36", alpha, emit(n) * sum_over(Z[n - 1], alpha(n - 1) * move(n)))
forward_start = Result("13.37", alpha(1), p(Z[1]) * emit(1))
backward = Result("13.38", beta, sum_over(Z[n + 1], beta(n + 1) * emit(n + 1) * move(n + 1)))
backward_start = Result("13.39/a", beta(N), S.One)
likelihood_at_any_time = Result("13.41", p(X), sum_over(Z[n], alpha * beta))
likelihood_at_end = Result("13.42", p(X), sum_over(Z[N], alpha(N)))
xi_from_messages = Result("13.43", xi, alpha(n - 1) * emit(n) * move(n) * beta / p(X))
prediction = Result(
    "13.44",
    p(X.next, given=X),
    1 / p(X) * sum_over(Z.next, p(X.next, given=Z.next) * sum_over(Z[N], p(Z.next, given=Z[N]) * alpha(N))),
)

# The factor graph
h = notation(r"h(#1)", p(Z[1]) * emit(1), Z[1], label="13.45")
f = notation(r"f_{#1}(#2, #3)", move(n) * emit(n), n, Z[n - 1], Z[n], indices=(n,), label="13.46")
joint_so_far = Result("13.46/a", p(up_to(n), Z.span(1, n)), h * product(m, 2, n, f(m)))

# Scaling
alpha_hat = notation(r"\widehat{\alpha}(#1)", p(Z[n], given=up_to(n)), Z[n], indices=(n,), label="13.55")
c = notation(r"c_{#1}", p(X[n], given=up_to(n - 1)), n, indices=(n,), label="13.56")
beta_hat = notation(
    r"\widehat{\beta}(#1)", p(after(n), given=Z[n]) / p(after(n), given=up_to(n)), Z[n], indices=(n,), label="13.61"
)

scaled_forward = Result("13.59", c * alpha_hat, emit(n) * sum_over(Z[n - 1], alpha_hat(n - 1) * move(n)))
scaled_backward = Result("13.62", c(n + 1) * beta_hat, sum_over(Z[n + 1], beta_hat(n + 1) * emit(n + 1) * move(n + 1)))
scaled_likelihood = Result("13.63", p(X), product(n, 1, N, c))
scaled_gamma = Result("13.64", gamma, alpha_hat * beta_hat)
scaled_xi = Result("13.65", xi, 1 / c * alpha_hat(n - 1) * emit(n) * move(n) * beta_hat)

# Viterbi
best_message = notation(
    r"\mu_{f_{#1} \to #2}(#2)",
    max_over(Z.span(1, n - 1), ln(h) + total(m, 2, n, ln(f(m)))),
    n,
    Z[n],
    indices=(n,),
    label="13.66/a",
)
omega = notation(r"\omega(#1)", best_message, Z[n], indices=(n,), label="13.68/a")
viterbi_step = Result("13.68", omega(n + 1), ln(emit(n + 1)) + max_over(Z[n], ln(move(n + 1)) + omega))
viterbi_start = Result("13.69", omega(1), ln(p(Z[1])) + ln(emit(1)))
best_so_far = Result("13.70", omega, max_over(Z.span(1, n - 1), ln(p(up_to(n), Z.span(1, n)))))
best_of_all = Result("13.70/a", max_over(Z, ln(p(X, Z))), max_over(Z[N], omega(N)))
