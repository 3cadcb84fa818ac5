"""The full-text index, and the searches that are put to it."""
