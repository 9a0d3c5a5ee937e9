rule score_detections:
    input:
        data=drawn_data,
        detections=of_every_run("detections.csv"),
    output:
        table="results/{data}/acf/table.csv",
        curves="results/{data}/acf/miss_rate.csv",
        bins="results/{data}/acf/reliability.csv",
    log:
        "results/{data}/acf/logs/score_detections.log",
    benchmark:
        "results/{data}/acf/benchmarks/score_detections.tsv"
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=1000,
    params:
        recipe=recipe(
            "score_detections",
            "runs",
            "detections",
            "scale",
            splits=["train", "test"],
            files=[PAPERS],
        ),
    script:
        "../scripts/entry.py"


rule render_table:
    input:
        table="results/{data}/{target}/{table}.csv",
    output:
        rendered=multiext("results/{data}/{target}/{table}", ".md", ".tex"),
    log:
        "results/{data}/{target}/logs/render_{table}.log",
    benchmark:
        "results/{data}/{target}/benchmarks/render_{table}.tsv"
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=500,
    params:
        recipe=recipe("render_table"),
    script:
        "../scripts/entry.py"


rule plot_miss_rate:
    input:
        curves=rules.score_detections.output.curves,
    output:
        figure=report(
            "results/{data}/acf/miss_rate.png", caption="../report/miss_rate.rst", category="ACF"
        ),
    log:
        "results/{data}/acf/logs/plot_miss_rate.log",
    benchmark:
        "results/{data}/acf/benchmarks/plot_miss_rate.tsv"
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=500,
    params:
        recipe=recipe("plot_miss_rate"),
    script:
        "../scripts/entry.py"


rule plot_reliability:
    input:
        bins=rules.score_detections.output.bins,
    output:
        figure=report(
            "results/{data}/acf/reliability.png",
            caption="../report/reliability.rst",
            category="ACF",
        ),
    log:
        "results/{data}/acf/logs/plot_reliability.log",
    benchmark:
        "results/{data}/acf/benchmarks/plot_reliability.tsv"
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=500,
    params:
        recipe=recipe("plot_reliability"),
    script:
        "../scripts/entry.py"
