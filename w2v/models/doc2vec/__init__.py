"""Paragraph vectors."""
