"""Runs work in other processes. Only plain data is passed between processes."""
