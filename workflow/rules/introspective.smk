use rule train_cascade as train_base_cascade with:
    output:
        detector=MODEL / "{scenes,all}/{cascade}.h5",
        windows=MODEL / "{scenes}/{cascade}.windows.h5",
    wildcard_constraints:
        model=config["introspective"]["experiment"],


ruleorder: train_base_cascade > train_cascade


rule train_introspective_model:
    input:
        train=TRAIN,
        base=BASE / "all/cascade.h5",
        windows=BASE / "all/cascade.windows.h5",
    output:
        detector=INTROSPECTIVE / "{row}/seed{seed}/detector.h5",
    log:
        INTROSPECTIVE / "{row}/seed{seed}/logs/train.log",
    conda:
        ENVIRONMENT
    resources:
        **on_scenes(peak_mb=1900, seconds=180),
    params:
        training=of_recipe("training", "introspective/{row}"),
        cascade=of_recipe("cascade", "introspective/{row}"),
        code=code_of("train_introspective_model"),
    script:
        "../scripts/train_introspective_model.py"


rule fit_corrections:
    input:
        train=TRAIN,
        holdout=BASE / "holdout.json",
        holdout_model=BASE / "fold/cascade.h5",
    output:
        corrections=INTROSPECTIVE / "seed{seed}/corrections.h5",
    log:
        INTROSPECTIVE / "seed{seed}/logs/fit_corrections.log",
    conda:
        ENVIRONMENT
    threads: 2
    resources:
        **on_scenes(peak_mb=320, seconds=20),
    params:
        drift=setting("introspective.drift"),
        code=code_of("fit_corrections"),
    script:
        "../scripts/fit_corrections.py"


rule infer_windows:
    """Fig. 6 needs the windows before suppression too, and a GP's scan is too slow to repeat."""
    input:
        test=TEST,
        detector=model_named_by("scan"),
        rescorer=model_named_by("judge"),
        corrections=fitted_corrections,
    output:
        detections=INFERENCE / "detections.csv",
        windows=INFERENCE / "windows.csv",
        seconds=INFERENCE / "seconds.csv",
    log:
        INTROSPECTIVE / "seed{seed}/logs/infer_{detector}_{shard}.log",
    wildcard_constraints:
        shard=r"\d+of\d+",
    conda:
        ENVIRONMENT
    resources:
        **on_scenes(peak_mb=1800, seconds=720),
    params:
        corrections=setting(f"{DETECTOR}.corrections"),
        sampled_share=setting(f"{DETECTOR}.sampled_share"),
        drift=setting(f"{DETECTOR}.drift"),
        code=code_of("infer_windows"),
    script:
        "../scripts/infer_windows.py"


rule tabulate_introspective:
    input:
        test=TEST,
        inferences=inferences,
        models=scanned_models,
        given=scored_given,
    output:
        **{
            stem: f"{INTROSPECTIVE}/{stem}.csv"
            for stem in ("table1", "seeds", "claims", "models", "fig3", "fig4", "fig5", "fig6")
        },
    log:
        INTROSPECTIVE / "logs/tabulate_introspective.log",
    conda:
        ENVIRONMENT
    resources:
        **on_scenes(peak_mb=1400, seconds=30),
    params:
        detectors=labelled_detectors,
        paper=printed("introspective"),
        code=code_of("tabulate_introspective"),
    script:
        "../scripts/tabulate_introspective.py"


rule plot_examples:
    input:
        test=TEST,
        inferences=lambda wildcards: inferences(wildcards, EXAMPLES[wildcards.figure]),
    output:
        figure=in_report(INTROSPECTIVE / "fig{figure,[12]}.png", "introspective_examples"),
    log:
        INTROSPECTIVE / "logs/plot_fig{figure}.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        detectors=labelled_detectors,
        code=code_of("plot_examples"),
    script:
        "../scripts/plot_examples.py"
