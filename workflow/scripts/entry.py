# Snakemake reruns a rule whenever its script's date changes, even for a comment.
# So every rule names this file, which never changes, and its recipe names the real script.
from support.execution import execute

execute(globals()["snakemake"])
