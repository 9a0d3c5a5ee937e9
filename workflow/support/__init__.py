"""What Snakemake lacks for exact reruns.

The Snakefile imports `settings`, `fingerprints` and `recipes`, so those three need nothing beyond
Snakemake's own dependencies: on a cluster it is parsed without pedlab, NumPy or Numba.
"""
