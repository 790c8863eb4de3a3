"""The things that a page is made of: derivations, results, exercises, and their entries in the ledger."""
