"""Checked derivations, fast numerics and animations for Bishop's *Pattern Recognition and Machine Learning*.

Import the subpackage that you need: this module loads nothing.
"""
