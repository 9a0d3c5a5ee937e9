# Every method ends in MODEL/detector.h5, and these rules take any of them from there.

from pedlab_recipes.models import given_detections

SHARDED = [name for name in config["datasets"] if settings(name)["dataset"]["shards"] > 1]


def given_file(wildcards):
    if entry := given_detections(config, wildcards.data).get(wildcards.model):
        return ordered(entry | {"hash": hashes.content_hash(Path(entry["path"]).expanduser())})
    return {}


def own_detections(wildcards):
    return [] if given_file(wildcards) else expand(MODEL / "detections.csv", **wildcards)
