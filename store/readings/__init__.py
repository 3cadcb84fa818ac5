"""What was read from each page, and the stories that were made of it."""
