cores: all
# Snakemake keeps a timer going for each finished job. At its default of one a second, they add up.
max-jobs-per-timespan: 200/2s
