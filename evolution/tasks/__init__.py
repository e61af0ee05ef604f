"""Benchmark tasks. Each turns a list of genomes into an array of objectives to minimise."""
