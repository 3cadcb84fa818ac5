"""Accept uploads: store each file, and make its document and its jobs."""
