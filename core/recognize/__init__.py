"""Stage three: one SVM decision for each character of each line."""
