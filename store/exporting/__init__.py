"""Load what downloads are made from: a document's result, and its stories' clippings."""
