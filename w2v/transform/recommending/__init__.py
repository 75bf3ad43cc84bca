"""What next for this user: items near the vectors of their recent ones."""
