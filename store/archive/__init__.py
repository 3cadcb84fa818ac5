"""Place each page in its issue, and change the details and collections that decide where."""
