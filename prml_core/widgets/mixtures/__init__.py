"""Animations of mixtures and EM. PRML chapter 9."""
