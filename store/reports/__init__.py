"""Topics, and the digests of stories that are sent on."""
