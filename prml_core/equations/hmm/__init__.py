"""The hidden Markov model. PRML 13.2."""
