"""Stage two: where the lines, pictures and rules of a page are."""
