"""The table, claims and figures of "Introspective Classification"."""
