"""Choosing the windows that a classifier learns from."""
