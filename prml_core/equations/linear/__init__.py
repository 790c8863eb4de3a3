"""Bayesian linear regression. PRML chapter 3."""
