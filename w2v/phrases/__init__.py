"""Finds collocations, and joins them: new york -> new_york."""
