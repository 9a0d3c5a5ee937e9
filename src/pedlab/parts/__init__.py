"""Parts: the dataclasses that config and model files know by a permanent name, their kind."""

from pedlab.parts.registry import build, kind_of, part_class

__all__ = ["build", "kind_of", "part_class"]
