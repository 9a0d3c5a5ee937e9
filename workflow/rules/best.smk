rule train_review:
    input:
        train=TRAIN,
        holdout=lambda wildcards: expand(BEST / "holdout.json", **wildcards)[
            : wildcards.scenes == "fold"
        ],
        cascade=BEST / "{scenes}/{cascade}.h5",
    output:
        review=BEST / "{scenes,all|fold}/{cascade}-{review}.h5",
    log:
        BEST / "logs/train_{scenes}_{cascade}-{review}.log",
    conda:
        ENVIRONMENT
    threads: 2
    resources:
        **on_scenes(peak_mb=4400, seconds=180),
    params:
        review=setting("best.reviews.{review}"),
        code=code_of("train_review"),
    script:
        "../scripts/train_review.py"


rule weigh_evidence:
    """A row's model, trained without the validation scenes and scored on them."""
    input:
        train=TRAIN,
        holdout=BEST / "holdout.json",
        cascade=stage("cascade", "fold", "best/{row}"),
        review=stage("review", "fold", "best/{row}"),
    output:
        detector=BEST_ROW / "detector.h5",
        validation=BEST_ROW / "validation.h5",
    log:
        BEST_ROW / "logs/weigh_evidence.log",
    conda:
        ENVIRONMENT
    threads: 2
    resources:
        **on_scenes(peak_mb=320, seconds=20),
    params:
        use=of_recipe("use", "best/{row}"),
        code=code_of("weigh_evidence"),
    script:
        "../scripts/weigh_evidence.py"


rule assemble_best:
    input:
        train=TRAIN,
        holdout=BEST / "holdout.json",
        holdout_model=shipped_row,
        cascade=stage("cascade", "all", "best"),
        review=stage("review", "all", "best"),
    output:
        detector=BEST / "detector.h5",
    log:
        BEST / "logs/assemble_best.log",
    conda:
        ENVIRONMENT
    threads: 2
    resources:
        **on_scenes(peak_mb=320, seconds=20),
    params:
        code=code_of("assemble_best"),
    script:
        "../scripts/assemble_best.py"


rule tabulate_best:
    input:
        scored=of_models("scored.h5", ["best"]),
        speed=of_models("speed.h5", ["best"], slice(1)),
        acf=of_models("scored.h5", ["acf"], slice(1)),
    output:
        table="results/{data}/best/table.csv",
        curves="results/{data}/best/miss_rate.csv",
        bins="results/{data}/best/reliability.csv",
    log:
        "results/{data}/best/logs/tabulate_best.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        paper=printed("introspective"),
        code=code_of("tabulate_best"),
    script:
        "../scripts/tabulate_best.py"
