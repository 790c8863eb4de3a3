"""The Gaussian distribution."""
