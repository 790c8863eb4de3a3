"""The expected squared loss, as bias, variance and noise. PRML 3.2.

A new target is any function of its input and of a random ε. The input, ε and the data set are independent.
"""

from sympy import symbols

from prml_core.symbolic import Result, define, function, law, notation, power, vector

D, S = symbols("D S", integer=True, positive=True)  # the numbers in an input, and in a whole data set
x, epsilon, data = vector("x", D), vector("epsilon", 1), vector("Dcal", S)
E_x, E_epsilon, E_data = law(x, name="x"), law(epsilon, name="epsilon"), law(data, name="Dcal")

target = function("t")(x, epsilon)
fit = function("y")(x, data)
h = notation("h(#1)", E_epsilon(target), x, label="3.36")

squared_bias = notation(r"\mathrm{bias}^{2}", E_x(power(E_data(fit) - h, 2)), label="3.42")
variance_at_x = notation("v(#1)", E_data(power(fit - E_data(fit), 2)), x)
variance = define("variance", E_x(variance_at_x), "3.43")
noise = define("noise", E_x(E_epsilon(power(h - target, 2))), "3.44")

at_one_input = Result(
    "3.40", E_data(power(fit - h, 2)), power(E_data(fit) - h, 2) + E_data(power(fit - E_data(fit), 2))
)
decomposition = Result("3.41", E_x(E_data(E_epsilon(power(fit - target, 2)))), squared_bias + variance + noise)
