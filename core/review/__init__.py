"""What a reviewer can change on a page that has been read, and where on the scan its text stands."""
