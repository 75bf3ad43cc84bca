"""Finds the documents that are most like a text."""
