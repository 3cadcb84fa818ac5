"""Real printed lines for training the recogniser, with labels that can be trusted."""
