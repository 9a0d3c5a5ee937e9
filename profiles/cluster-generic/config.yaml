# For any scheduler with a submit command. This one is PBS's; docs/workflow.md has others.
executor: cluster-generic
cluster-generic-submit-cmd: >-
  qsub -V -j oe -o .snakemake/log
  -l select=1:ncpus={threads}:mem={resources.mem_mb}mb -l walltime=$(({resources.runtime} * 60))
# A job that has left the queue counts as a success, and Snakemake fails it unless its outputs appear.
# Any other answer, such as none from the server, means to ask again.
cluster-generic-status-cmd: >-
  sh -c 'case $(qstat -f "$0" 2>&1) in
  *"xit_status = 0"*|*"Unknown Job"*|*"has finished"*) echo success;;
  *xit_status*|*"job_state = "[CF]*) echo failed;;
  *"not found"*) qstat;;
  *) echo running;; esac'
cluster-generic-cancel-cmd: qdel
jobs: 100
cores: 256  # on the whole cluster; else a job's threads are capped at this machine's cores
local-cores: 2  # tables and plots take a second each, so they are not submitted
latency-wait: 120
retries: 2
keep-going: true
