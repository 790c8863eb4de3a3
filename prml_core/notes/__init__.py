"""Checking a student's own notes: from a document to its steps, and from those to a report."""
