"""Synthetic rows from real ones."""
