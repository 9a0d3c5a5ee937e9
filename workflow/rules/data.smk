rule draw_demo:
    output:
        folder=directory(DEMO_DATA),
    log:
        "results/demo/logs/draw_demo.log",
    benchmark:
        "results/demo/benchmarks/draw_demo.tsv"
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=500,
    params:
        recipe=recipe("draw_demo", "drawing"),
    script:
        "../scripts/entry.py"


rule choose_holdout:
    """The training scenes that the twin never sees, so that they can calibrate."""
    input:
        data=drawn_data,
    output:
        holdout="results/{data}/{experiment}/seed{seed}/holdout.json",
    log:
        "results/{data}/{experiment}/seed{seed}/logs/choose_holdout.log",
    benchmark:
        "results/{data}/{experiment}/seed{seed}/benchmarks/choose_holdout.tsv"
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=500,
    params:
        recipe=recipe("choose_holdout", ".calibration_share", splits=["train"]),
    script:
        "../scripts/entry.py"
