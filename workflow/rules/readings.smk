rule measure_readings:
    """Runs 2 and 6, under all the readings that share one pool."""
    input:
        test=TEST,
    output:
        measures=READINGS / "seed{seed}/pool{pool}.h5",
    log:
        READINGS / "seed{seed}/logs/measure_readings{pool}.log",
    conda:
        ENVIRONMENT
    threads: 2
    resources:
        **on_scenes(peak_mb=3480, seconds=240),
    params:
        rows=compared_rows,
        choices=CHOICES,
        cameras=camera_hashes,
        frame_step=config["readings"]["frame_step"],
        code=code_of("measure_readings"),
    script:
        "../scripts/measure_readings.py"


rule tabulate_readings:
    input:
        test=TEST,
        measures=expand(
            rules.measure_readings.output,
            seed=READING_SEEDS,
            pool=range(POOLS),
            allow_missing=True,
        ),
    output:
        **{name: f"{READINGS}/{name}.csv" for name in ("readings", "effects", "verdicts", "best")},
    log:
        READINGS / "logs/tabulate_readings.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        choices=CHOICES,
        paper=printed("fairtrain"),
        code=code_of("tabulate_readings"),
    script:
        "../scripts/tabulate_readings.py"


rule plot_readings:
    input:
        **{
            name: tidy_csv(f"fairtrain_readings/{name}")
            for name in ("readings", "effects", "verdicts")
        },
    output:
        figure=in_report(READINGS / "readings.png", "fairtrain_readings"),
    log:
        READINGS / "logs/plot_readings.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        code=code_of("plot_readings"),
    script:
        "../scripts/plot_readings.py"


rule compare_learners:
    input:
        test=TEST,
    output:
        table=READINGS / "control.csv",
    log:
        READINGS / "logs/compare_learners.log",
    conda:
        ENVIRONMENT
    resources:
        **on_scenes(peak_mb=3480, seconds=360),
    params:
        rows=compared_rows,
        forest=ordered(config["readings"]["forest"]),
        seed=READING_SEEDS[0],
        code=code_of("compare_learners"),
    script:
        "../scripts/compare_learners.py"
