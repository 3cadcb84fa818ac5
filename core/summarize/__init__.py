"""Summaries and key phrases, chosen from a story's own sentences."""
