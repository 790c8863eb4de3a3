"""Animations of linear dynamical systems. PRML 13.3."""
