"""The scikit-learn fits that the line and character recognisers share."""
