"""The full-text index: what it is given for a story, and how its entries are written."""
