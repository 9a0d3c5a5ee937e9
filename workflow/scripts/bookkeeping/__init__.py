"""Records beside the results, so that results can outlive a crash and travel between machines.

All but `job` and `release` is imported by the Snakefile, and so needs neither pedlab nor NumPy.
"""
