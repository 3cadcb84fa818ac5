"""Search the full-text index, and show what was found."""
