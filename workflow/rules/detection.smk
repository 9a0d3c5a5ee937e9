rule detect_people:
    input:
        data=drawn_data,
        detector=rules.calibrate_detector.output.detector,
    output:
        detections="results/{data}/{experiment}/seed{seed}/detections.csv",
    log:
        "results/{data}/{experiment}/seed{seed}/logs/detect_people.log",
    benchmark:
        "results/{data}/{experiment}/seed{seed}/benchmarks/detect_people.tsv"
    conda:
        ENVIRONMENT
    threads: 4
    resources:
        mem_mb=1000,
    params:
        recipe=recipe("detect_people", splits=["test"]),
    script:
        "../scripts/entry.py"
