"""Measures Meshwright, and another operator beside it, in the lab. docs/performance.md has the method."""
