"""Animations of linear regression. PRML chapter 3."""
