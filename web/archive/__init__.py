"""The pages on which the archive is browsed, described and opened to others."""
