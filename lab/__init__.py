"""A real cluster and tailnet on one machine, for the demo, tests and benchmarks."""
