"""The files that are installed with w2v. README.md gives their sources."""
