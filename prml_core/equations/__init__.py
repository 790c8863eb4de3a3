"""PRML's symbols, definitions and numbered results: only what several chapters share, one module a section.

The steps that prove a result stand in the chapter that derives it.
"""
