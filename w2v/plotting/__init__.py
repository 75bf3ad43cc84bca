"""Pictures of words. They need matplotlib, which is the extra `plot`."""
