"""Where and how rows are held."""
