"""Labelled pages: the one form of truth that trains and judges the assembler."""
