"""From vectors to other vectors, classes and translations."""
