"""Train the rankers that choose the date, name and number of a page."""
