"""Training of the assembler, on labelled pages that are real, generated or corrected."""
