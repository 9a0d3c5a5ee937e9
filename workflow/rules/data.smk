from pedlab_recipes.files import files_of
from pedlab_recipes.settings import DEMO_DATA, awaits_download


def drawn_or_fetched(wildcards):
    """Real data sets are no inputs: they are hashed, so that their place and dates do not matter."""
    if "last_folder" not in dict(wildcards) and awaits_download(config, wildcards.data):
        checkpoints.download_dataset.get(data="inria")
    return [DEMO_DATA] if is_demo(wildcards.data) else []


def data_hashes(wildcards):
    """Results on the test scenes also describe the training scenes, so they rest on both."""
    dataset = settings(wildcards.data)["dataset"]
    if not dataset["folder"].is_dir() and "last_folder" in dict(wildcards):
        dataset = dataset | {"folder": Path(wildcards.last_folder)}  # `publish` needs no `data`
    elif is_demo(wildcards.data) or awaits_download(config, wildcards.data):
        return {}
    parts = [] if is_demo(wildcards.data) else dict.fromkeys(["train", wildcards.part])
    try:
        return {
            part: hashes.content_hash(dataset["folder"], files_of(dataset, part)) for part in parts
        }
    except (SettingsError, OSError) as error:
        sys.exit(str(error))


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
