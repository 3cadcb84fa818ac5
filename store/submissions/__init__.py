"""A document's way from its upload, through its jobs, to its deletion."""
