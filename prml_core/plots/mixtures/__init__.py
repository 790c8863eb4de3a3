"""Drawings of mixtures and of K-means. PRML chapter 9."""
