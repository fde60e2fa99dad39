"""Saltbatch as a Salt extension."""
