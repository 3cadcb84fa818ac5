"""Measures of a reading against labels, for the benchmarks and for `akhbar evaluate`."""
