"""Translation by a linear map between two spaces (Mikolov, Le and Sutskever, 2013)."""
