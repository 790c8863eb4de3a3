"""Drawings of the Gaussian. PRML 2.3."""
