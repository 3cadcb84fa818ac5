"""The files that users sent: where they are kept, and pictures cut from them."""
