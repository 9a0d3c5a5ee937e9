rule tabulate_experiments:
    input:
        scored=of_models("scored.h5", experiments),
        given=scored_given,
    output:
        table="results/{data}/acf/table.csv",
        curves="results/{data}/acf/miss_rate.csv",
        bins="results/{data}/acf/reliability.csv",
    log:
        "results/{data}/acf/logs/tabulate_experiments.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        paper=printed("introspective"),
        code=code_of("tabulate_experiments"),
    script:
        "../scripts/tabulate_experiments.py"


rule tabulate_ablations:
    input:
        test=of_models("scored.h5", rows_of_target),
        validation=of_models(
            "validation.h5", lambda settings, w: ablated(settings, "best") * (w.target == "best")
        ),
    output:
        table="results/{data}/{target,acf|best|fairtrain}/ablations.csv",
    log:
        "results/{data}/{target}/logs/tabulate_ablations.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        rows=rows_of(rows_of_target),
        code=code_of("tabulate_ablations"),
    script:
        "../scripts/tabulate_ablations.py"


rule tabulate_costs:
    """From the provenance of the results, so it reruns nothing to time it."""
    input:
        test=TEST,
        results=lambda wildcards: COSTED[wildcards.target](wildcards.data),
    output:
        table="results/{data}/{target,costs|fairtrain_costs}/paper.csv",
    log:
        "results/{data}/{target}/logs/tabulate_costs.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        code=code_of("tabulate_costs"),
    script:
        "../scripts/tabulate_costs.py"


rule render_table:
    input:
        table=tidy_csv("{target}/{table}"),
    output:
        rendered=multiext("results/{data}/{target}/{table}", ".md", ".tex"),
        page=in_report("results/{data}/{target}/{table}.html", "tables"),
    log:
        "results/{data}/{target}/logs/render_{table}.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        pins=lambda wildcards: hashes.pins_hash() * wildcards.data.startswith("redrawn"),
        templates=lambda wildcards: hashes.content_hash(
            hashes.SOURCE / "pedlab/reporting/templates"
        ),
        code=code_of("render_table"),
    script:
        "../scripts/render_table.py"


PLOTS = {  # by rule and script: the CSV that it draws, and the caption
    "plot_miss_rate": ("{target}/miss_rate", "miss_rate"),
    "plot_reliability": ("{target}/reliability", "reliability"),
    "plot_tradeoff": ("benchmarks/tradeoff", "tradeoff"),
    "plot_pipeline": ("fairtrain/fig1", "fairtrain_fig1"),
    "plot_validation_sizes": ("fairtrain/fig2", "fairtrain_fig2"),
    "plot_thresholds": ("fairtrain/fig4", "fairtrain_fig4"),
    "plot_introspective_curves": ("introspective/fig{figure}", "introspective_curves"),
}

for plot, (stem, caption) in PLOTS.items():

    rule:
        name:
            plot
        input:
            table=tidy_csv(stem),
        output:
            figure=in_report(f"results/{{data}}/{stem}.png", caption),
        log:
            Path("results/{data}", stem).parent / "logs" / f"plot_{Path(stem).name}.log",
        wildcard_constraints:
            figure="[3-6]",
        localrule: True
        conda:
            ENVIRONMENT
        params:
            script=plot,
            code=code_of(plot),
        script:
            "../scripts/{params.script}.py"
