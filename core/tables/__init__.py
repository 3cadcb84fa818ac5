"""Tables, ruled or not, read by rows."""
