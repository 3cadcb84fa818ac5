"""Isolated handwritten characters: one to an image, or a sheet of them."""
