"""Kernels and Gaussian processes. PRML chapter 6."""
