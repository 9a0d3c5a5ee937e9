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
