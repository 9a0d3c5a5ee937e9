"""Records beside the workflow's results: they outlive a crash and travel between machines.

It is installed with pedlab, since Snakemake fetches only the rules and scripts of a workflow that
is deployed. The Snakefile imports all of it but `job` and `release`, which alone may import pedlab.
"""
