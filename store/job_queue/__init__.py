"""The job queue: the rows that say which page is read next, and by whom."""
