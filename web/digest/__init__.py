"""The clippings report: its page in the portal, and its downloads."""
