"""From a query to its nearest words."""
