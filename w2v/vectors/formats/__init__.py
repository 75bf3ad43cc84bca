"""The files that vectors are read from and written to."""
