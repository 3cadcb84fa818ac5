"""Topics, and the digests and briefings of stories that are sent on."""
