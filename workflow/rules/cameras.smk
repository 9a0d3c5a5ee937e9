rule train_for_camera:
    """One row's LAMR on one camera, for each of its seeds."""
    output:
        lamrs=CAMERA_TARGET / "{row}/{camera,[^/]+}.h5",
    log:
        "results/{data}/{target}/{row}/logs/{camera}.log",
    conda:
        ENVIRONMENT
    threads: 2
    resources:
        **resources.request(800, 60, lambda wildcards, input: (1, 1)),
    params:
        row=camera_row,
        least_height=CAMERAS["least_height"],
        sources=camera_sources,
        code=code_of("train_for_camera"),
    script:
        "../scripts/train_for_camera.py"


rule tabulate_cameras:
    input:
        lamrs=camera_lamrs,
    output:
        table=CAMERA_TARGET / "table.csv",
    log:
        "results/{data}/{target}/logs/tabulate_cameras.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        about=lambda wildcards: {
            name: row["about"] for name, row in CAMERA_ROWS[wildcards.target].items()
        },
        code=code_of("tabulate_cameras"),
    script:
        "../scripts/tabulate_cameras.py"


rule try_on_cameras:
    """A model's LAMR on each camera, as it comes."""
    input:
        detector=MODEL / "detector.h5",
    output:
        lamrs=MODEL / "cameras-{split,train|test}.h5",
    log:
        MODEL / "logs/try_on_cameras-{split}.log",
    conda:
        ENVIRONMENT
    threads: 2
    resources:
        **resources.request(400, 20, lambda wildcards, input: (1, 1)),
    params:
        cameras=lambda wildcards: {
            name: hashes.content_hash(camera_folder("folder", name)) for name in camera_names()
        },
        least_height=CAMERAS["least_height"],
        code=code_of("try_on_cameras"),
    script:
        "../scripts/try_on_cameras.py"


rule tabulate_best_cameras:
    input:
        test=of_models("cameras-test.h5", ["best"]),
        train=of_models("cameras-train.h5", lambda settings, w: ablated(settings, "best")),
    output:
        test="results/{data}/best_cameras/table.csv",
        train="results/{data}/best_cameras/ablations.csv",
    log:
        "results/{data}/best_cameras/logs/tabulate_best_cameras.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        cameras=lambda wildcards: camera_names(),
        rows=rows_of(lambda settings, w: ablated(settings, "best")),
        code=code_of("tabulate_best_cameras"),
    script:
        "../scripts/tabulate_best_cameras.py"
