# For any scheduler with a submit command. This one is PBS's; docs/workflow.md has others.
executor: cluster-generic
cluster-generic-submit-cmd: >-
  qsub -V -j oe -o .snakemake/log
  -l select=1:ncpus={threads}:mem={resources.mem_mb}mb -l walltime=$(({resources.runtime} * 60))
cluster-generic-status-cmd: pbs-status  # beside this file
cluster-generic-cancel-cmd: qdel
jobs: 100
cores: 256  # on the whole cluster; else a job's threads are capped at this machine's cores
local-cores: 2  # tables and plots take a second each, so they are not submitted
latency-wait: 120
retries: 2
keep-going: true
