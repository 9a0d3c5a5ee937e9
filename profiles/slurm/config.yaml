# docs/workflow.md explains these, and how to add an account or a partition.
executor: slurm
jobs: 100
cores: 256  # on the whole cluster; else a job's threads are capped at this machine's cores
local-cores: 2  # tables and plots take a second each, so they are not submitted
latency-wait: 120
retries: 2
keep-going: true
slurm-status-command: squeue  # sacct never sees a job end on a cluster without accounting
slurm-pass-command-as-script: true  # so that no shell expands a path or a setting
slurm-init-seconds-before-status-checks: 20
