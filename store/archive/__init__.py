"""Papers, their issues and collections, and the place of each page among them."""
