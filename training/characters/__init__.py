"""Training of the glyph network and of each script's SVM, for separate handwritten characters."""
