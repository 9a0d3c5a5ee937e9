rule check_scenes:
    """Every job that reads scenes comes after this one, and so reruns if they change."""
    input:
        drawn=drawn_or_fetched,
    output:
        summary="results/{data}/{part,train|test}.json",
    log:
        "results/{data}/logs/check_{part}.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        reader=setting("dataset.reader"),
        scale=setting("dataset.scale"),
        files=data_hashes,
        code=code_of("check_scenes"),
    script:
        "../scripts/check_scenes.py"


rule draw_demo:
    input:
        epoch=EPOCH,
    output:
        folder=directory(DEMO_DATA),
    log:
        "results/demo/logs/draw_demo.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        drawing=ordered(config["demo"]["drawing"]),
        code=code_of("draw_demo"),
    script:
        "../scripts/draw_demo.py"


checkpoint download_dataset:
    """The data is no output, since Snakemake may delete those."""
    output:
        done=temp("results/{data,inria|caltech|pets}/downloaded"),
    log:
        "results/{data}/logs/download_dataset.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        addresses=setting("dataset.addresses"),
        code=code_of("download_dataset"),
    script:
        "../scripts/download_dataset.py"


for name in ("inria", "caltech", "pets"):
    TARGETS[f"download_{name}"] = lambda results, name=name: [f"results/{name}/downloaded"]
