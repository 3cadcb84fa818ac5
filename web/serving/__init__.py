"""Limit and queue requests before the application sees them, so that no client blocks others."""
