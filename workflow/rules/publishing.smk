# These rules have no inputs, so they never train, and no outputs, which a failure would delete.


rule publish:
    """Copy finished tables, curves and plots to results/published/."""
    log:
        "results/logs/publish.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        recipe=recipe("publish"),
    script:
        "../scripts/entry.py"


rule ship:
    """Copy the models of seed 0 into the package."""
    log:
        "results/logs/ship.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        recipe=recipe("ship"),
    script:
        "../scripts/entry.py"
