"""Checking a student's own notes: from a document to its steps, and from those to a report."""

from prml_core.notes.checking import check_notes
from prml_core.notes.report import Report, Step

__all__ = ["Report", "Step", "check_notes"]
