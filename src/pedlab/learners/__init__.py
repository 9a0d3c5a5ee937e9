"""Classifiers of windows."""
