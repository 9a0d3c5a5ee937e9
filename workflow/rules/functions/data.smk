from pedlab_recipes.files import files_of
from pedlab_recipes.settings import DEMO_DATA, awaits_download

# Snakemake compares outputs with a local script only, so a deployed rule needs an input to go by.
EPOCH = [] if HERE.is_dir() else ["results/.epoch"]


def drawn_or_fetched(wildcards):
    """Real data sets are no inputs: they are hashed, so that their place and dates do not matter."""
    if "last_folder" not in dict(wildcards) and awaits_download(config, wildcards.data):
        checkpoints.download_dataset.get(data="inria")
    return [DEMO_DATA] if is_demo(wildcards.data) else EPOCH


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
