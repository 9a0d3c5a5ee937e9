"""Metrics. They see only boxes and scores, so they serve any detector."""
