"""The coverage page and its spreadsheet, and the marking of stories' tone."""
