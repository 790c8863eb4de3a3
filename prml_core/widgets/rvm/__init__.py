"""Animations of the relevance vector machine. PRML 7.2."""
