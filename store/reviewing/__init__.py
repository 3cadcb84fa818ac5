"""What reviewers correct, and the models that are learnt from it."""
