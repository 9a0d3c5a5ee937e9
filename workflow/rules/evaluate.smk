rule detect_people:
    input:
        test=TEST,
        detector=MODEL / "detector.h5",
    output:
        detections=MODEL / "detections{shard}.csv",
    log:
        MODEL / "logs/detect_people{shard}.log",
    conda:
        ENVIRONMENT
    threads: 2
    resources:
        **on_scenes(peak_mb=320, seconds=260),
    params:
        code=code_of("detect_people"),
    script:
        "../scripts/detect_people.py"


rule join_detections:
    input:
        shards=shards_of(MODEL / "detections{shard}.csv"),
    output:
        detections=MODEL / "detections.csv",
    log:
        MODEL / "logs/join_detections.log",
    wildcard_constraints:
        data="[^/]+" if (config["shards"] or 1) > 1 else f"({'|'.join(SHARDED) or '/'})(-[^/]+)?",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        code=code_of("join_detections"),
    script:
        "../scripts/join_detections.py"


ruleorder: join_detections > detect_people


rule score_detections:
    input:
        test=TEST,
        detections=own_detections,
    output:
        scored=MODEL / "scored.h5",
    log:
        MODEL / "logs/score_detections.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        given=given_file,
        code=code_of("score_detections"),
    script:
        "../scripts/score_detections.py"


rule time_detector:
    input:
        test=TEST,
        detector=MODEL / "detector.h5",
    output:
        speed=MODEL / "speed.h5",
    log:
        MODEL / "logs/time_detector.log",
    conda:
        ENVIRONMENT
    resources:
        **on_scenes(peak_mb=320, seconds=60),
    params:
        code=code_of("time_detector"),
    script:
        "../scripts/time_detector.py"
