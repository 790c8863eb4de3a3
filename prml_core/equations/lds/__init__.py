"""Linear dynamical systems. PRML 13.3."""
