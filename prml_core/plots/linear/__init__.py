"""Drawings of linear regression. PRML chapter 3."""
