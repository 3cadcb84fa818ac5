"""Assembly: from a page's read lines to its blocks, stories and other items. Start at assemble.py."""
