"""Training and measuring readers, benchmarks and fault runs."""
