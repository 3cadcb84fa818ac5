"""A finished report, and its files: PDF, Word, HTML, CSV and an e-mail. It needs no web request."""
