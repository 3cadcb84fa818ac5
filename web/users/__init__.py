"""Logging in, a user's own account, and the admin's page."""
