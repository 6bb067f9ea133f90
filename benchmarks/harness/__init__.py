"""Builds and runs the benchmarks, and reports on them."""
