"""Reads JSON Lines, CSV, TSV and Parquet as lines of text, through PyArrow (the extra `tables`)."""
