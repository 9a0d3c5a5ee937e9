rule vary_threshold:
    input:
        test=TEST,
        holdout=SEEDED / "holdout.json",
        detector=ROW / "detector.h5",
    output:
        curve=ROW / "thresholds.h5",
    log:
        ROW / "logs/vary_threshold.log",
    conda:
        ENVIRONMENT
    threads: 2
    resources:
        **on_scenes(peak_mb=320, seconds=60),
    params:
        thresholds=setting("fairtrain.thresholds"),
        code=code_of("vary_threshold"),
    script:
        "../scripts/vary_threshold.py"


rule count_survivors:
    input:
        test=TEST,
        detector=ROW / "detector.h5",
    output:
        survivors=ROW / "survivors.h5",
    log:
        ROW / "logs/count_survivors.log",
    conda:
        ENVIRONMENT
    threads: 2
    resources:
        **on_scenes(peak_mb=320, seconds=20),
    params:
        code=code_of("count_survivors"),
    script:
        "../scripts/count_survivors.py"


rule tabulate_runs:
    input:
        scored=of_models("scored.h5", TABLE1),
    output:
        table=FAIRTRAIN / "table1.csv",
    log:
        FAIRTRAIN / "logs/tabulate_runs.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        rows=rows_of(TABLE1),
        paper=printed("fairtrain"),
        code=code_of("tabulate_runs"),
    script:
        "../scripts/tabulate_runs.py"


rule tabulate_methods:
    input:
        test=TEST,
        lamr=of_models("scored.h5", TABLE2),
        fps=of_models("speed.h5", TABLE2),
        caltech_lamr=of_models("scored.h5", TABLE2, dataset="caltech"),
        caltech_fps=of_models("speed.h5", TABLE2, dataset="caltech"),
    output:
        table=FAIRTRAIN / "table2.csv",
    log:
        FAIRTRAIN / "logs/tabulate_methods.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        labels=TABLE2_LABELS,
        rows=rows_of(TABLE2),
        caltech_rows=rows_of(TABLE2, "caltech"),
        paper=printed("fairtrain"),
        quotes=paper_figures("fairtrain quotes"),
        code=code_of("tabulate_methods"),
    script:
        "../scripts/tabulate_methods.py"


rule tabulate_seeds:
    input:
        scored=of_models("scored.h5", starting("")),
    output:
        table=FAIRTRAIN / "seeds.csv",
    log:
        FAIRTRAIN / "logs/tabulate_seeds.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        code=code_of("tabulate_seeds"),
    script:
        "../scripts/tabulate_seeds.py"


rule tabulate_training:
    input:
        test=TEST,
        detectors=of_models("detector.h5", starting("")),
    output:
        table=FAIRTRAIN / "training.csv",
    log:
        FAIRTRAIN / "logs/tabulate_training.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        code=code_of("tabulate_training"),
    script:
        "../scripts/tabulate_training.py"


rule check_fairtrain_claims:
    input:
        test=TEST,
        scored=of_models("scored.h5", starting("")),
        curves=of_models("thresholds.h5", FIG4),
        survivors=of_models("survivors.h5", FULL_METHOD),
    output:
        table=FAIRTRAIN / "claims.csv",
    log:
        FAIRTRAIN / "logs/check_fairtrain_claims.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        seeds=setting("fairtrain.seeds"),
        paper=printed("fairtrain"),
        text=paper_figures("fairtrain")["text"],
        code=code_of("check_fairtrain_claims"),
    script:
        "../scripts/check_fairtrain_claims.py"


rule trace_pipeline:
    input:
        test=TEST,
        detector=needed("detector.h5", FULL_METHOD, slice(1)),
    output:
        table=FAIRTRAIN / "fig1.csv",
    log:
        FAIRTRAIN / "logs/trace_pipeline.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        code=code_of("trace_pipeline"),
    script:
        "../scripts/trace_pipeline.py"


rule tabulate_validation_sizes:
    input:
        scored=of_models("scored.h5", starting("fig2_")),
    output:
        table=FAIRTRAIN / "fig2.csv",
    log:
        FAIRTRAIN / "logs/tabulate_validation_sizes.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        rows=rows_of(starting("fig2_")),
        code=code_of("tabulate_validation_sizes"),
    script:
        "../scripts/tabulate_validation_sizes.py"


rule tabulate_thresholds:
    input:
        test=TEST,
        curves=needed("thresholds.h5", FIG4),
    output:
        table=FAIRTRAIN / "fig4.csv",
    log:
        FAIRTRAIN / "logs/tabulate_thresholds.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        labels=FIG4_LABELS,
        code=code_of("tabulate_thresholds"),
    script:
        "../scripts/tabulate_thresholds.py"


rule plot_splice:
    input:
        test=TEST,
    output:
        figure=in_report(FAIRTRAIN / "fig3.png", "fairtrain_fig3"),
    log:
        FAIRTRAIN / "logs/plot_splice.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        features=setting("fairtrain.features.hog"),
        code=code_of("plot_splice"),
    script:
        "../scripts/plot_splice.py"
