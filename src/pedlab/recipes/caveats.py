"""What a model or a result says of the data behind it."""

from pedlab.core.scenes import Dataset


def data_caveat(dataset: Dataset, scale: float = 1) -> str:
    """What a model or a result must say of its data and its scale."""
    remarks = [dataset.caveat or dataset.name]
    return ", ".join(remarks + [f"with training scaled down to {scale:g}"] * (scale != 1))
