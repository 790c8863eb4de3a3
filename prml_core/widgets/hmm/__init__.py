"""Animations of the hidden Markov model. PRML 13.2."""
