"""Reading LaTeX as people write it: tokens, macros, a tree of what was typed, and then its meaning."""
