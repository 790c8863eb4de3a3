"""The relevance vector machine. PRML 7.2."""
