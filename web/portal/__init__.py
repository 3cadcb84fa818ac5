"""The pages on which documents are uploaded, followed and read."""
