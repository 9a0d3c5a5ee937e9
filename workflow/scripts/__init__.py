"""One script a rule. Each has a `run(job)` that `entry.py` calls."""
