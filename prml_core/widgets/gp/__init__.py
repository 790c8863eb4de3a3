"""Animations of Gaussian processes. PRML 6.1, 6.4."""
