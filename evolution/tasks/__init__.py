"""Benchmark tasks. Each turns a list of genomes into a matrix of objectives to minimise."""
