"""What Snakemake lacks for exact reruns.

What the Snakefile imports from here needs nothing beyond Snakemake's own dependencies, because on
a cluster it is parsed without pedlab, NumPy or Numba.
"""
