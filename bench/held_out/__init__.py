"""Faulty readers that the search is never tuned to. See README.md."""
