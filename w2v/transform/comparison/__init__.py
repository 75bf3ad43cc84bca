"""Which words differ between two corpora by more than noise explains."""
