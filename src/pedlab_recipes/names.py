"""A folder of `results/` is named `demo`, `demo-DATASET`, `DATASET` or `DATASET-scaleS`."""

from typing import Any

DEMO = "demo"


def results_name(config: dict[str, Any]) -> str:
    """Where the real targets go."""
    return config["dataset"] + ("" if config["scale"] == 1 else f"-scale{config['scale']:g}")


def is_demo(name: str) -> bool:
    return name.partition("-")[0] == DEMO


def dataset_of(name: str) -> str:
    return "inria" if name == DEMO else name.removeprefix(f"{DEMO}-").partition("-scale")[0]


def sibling(name: str, dataset: str) -> str:
    """The name of another data set's results, in the demo or at the same scale."""
    if is_demo(name):
        return DEMO if dataset == "inria" else f"{DEMO}-{dataset}"
    return dataset + name.removeprefix(dataset_of(name))
