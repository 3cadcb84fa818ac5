"""The review queue and desk, and learning from what they produce. All are for admins only."""
