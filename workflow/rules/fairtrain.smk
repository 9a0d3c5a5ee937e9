rule describe_people:
    """Positives that another data set lends."""
    input:
        train=TRAIN,
    output:
        people=SEEDED / "{features}_people.h5",
    log:
        SEEDED / "logs/describe_people_{features}.log",
    conda:
        ENVIRONMENT
    resources:
        **on_scenes(peak_mb=320, seconds=20),
    params:
        features=FEATURES,
        code=code_of("describe_people"),
    script:
        "../scripts/describe_people.py"


rule extract_references:
    """A shard of the people, and of the background that the edge filter is fitted to."""
    input:
        train=TRAIN,
        holdout=SEEDED / "holdout.json",
    output:
        references=temp(POOL / "references{shard}.h5"),
    log:
        POOL / "logs/extract_references{shard}.log",
    conda:
        ENVIRONMENT
    threads: 2
    resources:
        **on_scenes(peak_mb=3480, seconds=230),
    params:
        features=FEATURES,
        selection=SELECTION,
        code=code_of("extract_references"),
    script:
        "../scripts/extract_references.py"


rule extract_negatives:
    """A shard of the pool's negatives."""
    input:
        train=TRAIN,
        holdout=SEEDED / "holdout.json",
        references=shards_of(POOL / "references{shard}.h5"),
    output:
        negatives=temp(POOL / "negatives{shard}.h5"),
    log:
        POOL / "logs/extract_negatives{shard}.log",
    conda:
        ENVIRONMENT
    threads: 2
    resources:
        **on_scenes(peak_mb=3480, seconds=230),
    params:
        features=FEATURES,
        selection=SELECTION,
        code=code_of("extract_negatives"),
    script:
        "../scripts/extract_negatives.py"


rule select_instances:
    input:
        train=TRAIN,
        holdout=SEEDED / "holdout.json",
        references=pool_shards("references{shard}.h5"),
        negatives=pool_shards("negatives{shard}.h5"),
        same_selection=same_selection,
        more_people=lent_people,
    output:
        pool=POOL / "pool.h5",
        edge_filter=POOL / "edge_filter.h5",
    log:
        POOL / "logs/select_instances.log",
    conda:
        ENVIRONMENT
    threads: 2
    resources:
        **on_scenes(peak_mb=3480, seconds=230),
    params:
        features=FEATURES,
        selection=SELECTION,
        code=code_of("select_instances"),
    script:
        "../scripts/select_instances.py"


rule clean_negatives:
    input:
        pool=POOL / "pool.h5",
    output:
        negatives=POOL / "clean_negatives.h5",
    log:
        POOL / "logs/clean_negatives.log",
    conda:
        ENVIRONMENT
    resources:
        **on_pool(peak_mb=2220, seconds=170),
    params:
        code=code_of("clean_negatives"),
    script:
        "../scripts/clean_negatives.py"


rule splice_sets:
    input:
        pool=POOL / "pool.h5",
        negatives=POOL / "clean_negatives.h5",
    output:
        sets=POOL / "sets-{size}-{balance,balanced|unbalanced}.h5",
    log:
        POOL / "logs/splice_sets_{size}_{balance}.log",
    conda:
        ENVIRONMENT
    resources:
        **on_pool(peak_mb=1280, seconds=9),
    params:
        code=code_of("splice_sets"),
    script:
        "../scripts/splice_sets.py"


rule train_rejector:
    input:
        pool=POOL / "pool.h5",
        sets=lambda wildcards: sets_after(wildcards, int(wildcards.rejectors) - 1),
    output:
        stage=STAGES / "rejector{rejectors}.h5",
    log:
        STAGES / "logs/train_rejector{rejectors}.log",
    conda:
        ENVIRONMENT
    resources:
        **on_pool(peak_mb=3260, seconds=26),
    params:
        features=FEATURES,
        cascade=setting("fairtrain.cascades.{cascade}"),
        code=code_of("train_rejector"),
    script:
        "../scripts/train_rejector.py"


rule bootstrap_training_set:
    input:
        pool=POOL / "pool.h5",
        sets=lambda wildcards: sets_after(wildcards, int(wildcards.rejectors)),
    output:
        trained=FINAL / "bootstrapped.h5",
    log:
        FINAL / "logs/bootstrap_training_set.log",
    conda:
        ENVIRONMENT
    resources:
        **on_pool(peak_mb=3230, seconds=17),
    params:
        features=FEATURES,
        cascade=setting("fairtrain.cascades.{cascade}"),
        code=code_of("bootstrap_training_set"),
    script:
        "../scripts/bootstrap_training_set.py"


rule optimise_training_set:
    input:
        pool=POOL / "pool.h5",
        sets=lambda wildcards: sets_after(wildcards, int(wildcards.rejectors)),
        trained=FINAL / "bootstrapped.h5",
    output:
        trained=FINAL / r"{optimiser,(?!bootstrapped)\w+}.h5",
    log:
        FINAL / "logs/optimise_{optimiser}.log",
    conda:
        ENVIRONMENT
    resources:
        **on_pool(peak_mb=3300, seconds=620),
    params:
        features=FEATURES,
        optimiser=setting("fairtrain.optimisers.{optimiser}"),
        code=code_of("optimise_training_set"),
    script:
        "../scripts/optimise_training_set.py"


rule fit_final_classifier:
    input:
        pool=POOL / "pool.h5",
        trained=FINAL / "{optimiser}.h5",
    output:
        trained=FINAL / "{optimiser}-{learner}.h5",
    log:
        FINAL / "logs/fit_{optimiser}_{learner}.log",
    conda:
        ENVIRONMENT
    resources:
        **on_pool(peak_mb=1470, seconds=50),
    params:
        features=FEATURES,
        learner=setting("fairtrain.learners.{learner}"),
        code=code_of("fit_final_classifier"),
    script:
        "../scripts/fit_final_classifier.py"


rule assemble_detector:
    input:
        train=TRAIN,
        holdout=SEEDED / "holdout.json",
        edge_filter=of_row(POOL / "edge_filter.h5"),
        stages=of_row(STAGES / "rejector{number}.h5"),
        final=of_row(FINAL / "{final}.h5"),
    output:
        detector=ROW / "detector.h5",
    log:
        ROW / "logs/assemble_detector.log",
    conda:
        ENVIRONMENT
    resources:
        **on_scenes(peak_mb=320, seconds=40),
    params:
        settings=assembly_settings,
        code=code_of("assemble_detector"),
    script:
        "../scripts/assemble_detector.py"
