"""Reading whole files with no server, and holding their pages as bytes."""
