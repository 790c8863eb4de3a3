"""PRML's symbols, definitions and numbered results: only what several pages share, one folder or module a part.

The steps that prove a result stand in the chapter that derives it.
"""
