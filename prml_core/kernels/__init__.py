"""Kernels, and the thin factors that stand in for their matrices. PRML chapter 6."""
