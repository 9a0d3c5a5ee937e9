rule publish:
    """Copy finished tables, curves and plots to results/published/."""
    log:
        "results/logs/publish.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        results=lambda wildcards: str(RESULTS / NAME),
        stale=lambda wildcards: working.stale(),
    script:
        "../scripts/publish.py"


rule ship:
    """Copy the models of the first seed into the package."""
    log:
        "results/logs/ship.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        models=shipped_models,
        stale=lambda wildcards: working.stale(),
    script:
        "../scripts/ship.py"


rule vouch:
    """Declare that the edits to the code since the working results were made change none of them."""
    log:
        "results/logs/vouch.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        edits=lambda wildcards: working.code_edits(),
        file=lambda wildcards: str(working.vouched_file),
    script:
        "../scripts/vouch.py"
