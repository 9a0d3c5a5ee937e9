rule choose_holdout:
    input:
        train=TRAIN,
    output:
        holdout=HOLDOUT,
    log:
        MODEL / "logs/choose_holdout.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        shares=holdout_shares,
        code=code_of("choose_holdout"),
    script:
        "../scripts/choose_holdout.py"


rule train_cascade:
    input:
        train=TRAIN,
        holdout=holdout_of_fold,
    output:
        detector=CASCADE,
    log:
        MODEL / "logs/train_{scenes}_{cascade}.log",
    conda:
        ENVIRONMENT
    resources:
        **on_scenes(peak_mb=610, seconds=40),
    params:
        cascade=cascade_settings,
        code=code_of("train_cascade"),
    script:
        "../scripts/train_cascade.py"


rule calibrate_experiment:
    input:
        train=TRAIN,
        holdout=HOLDOUT,
        holdout_model=MODEL / "fold/cascade.h5",
        cascade=MODEL / "all/cascade.h5",
    output:
        detector=MODEL / "detector.h5",
    log:
        MODEL / "logs/calibrate.log",
    wildcard_constraints:
        model="|".join(settings(NAME)["experiments"]),
    conda:
        ENVIRONMENT
    threads: 2
    resources:
        **on_scenes(peak_mb=320, seconds=20),
    params:
        code=code_of("calibrate_experiment"),
    script:
        "../scripts/calibrate_experiment.py"
