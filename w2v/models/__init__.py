"""A package for each way to learn vectors."""
