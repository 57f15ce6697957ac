"""The servers that tests and benchmarks start, all on loopback."""
