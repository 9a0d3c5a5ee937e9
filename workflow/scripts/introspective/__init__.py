"""The scripts behind "Introspective Classification"."""
