"""Everything that is kept. The database is the truth: workers and web servers share nothing else."""
