"""Look up documents, batches and issues, and how far their reading has come."""
