"""Drawings for the matrix identities. PRML Appendix C."""
