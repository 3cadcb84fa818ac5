"""Stored readings: the packed pages, and the rows of their stories and links."""
