"""Scores for vectors."""
