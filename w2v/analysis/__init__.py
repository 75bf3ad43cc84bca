"""What can be measured and done with finished vectors."""
