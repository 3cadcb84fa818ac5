"""Derive a page from its reading and corrections, and save it with its stories."""
