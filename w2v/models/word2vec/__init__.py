"""CBOW and skip-gram, with or without subwords."""
