"""What a query matches: the keys of words, the query language, and Latin spellings of names."""
