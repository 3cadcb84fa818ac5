"""The search page, its chart, and users' saved topics."""
