"""Which associations vectors hold: the association test, positions along an axis, and its removal."""
