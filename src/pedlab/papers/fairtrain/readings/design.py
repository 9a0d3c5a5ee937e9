"""A two-level factorial design. A reading of the paper is the set of choices that it makes."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from itertools import compress, product
from typing import Any, TypeVar

from pedlab.core.errors import PedlabError

Reading = frozenset[str]
"""The empty one is the plainest."""
Settings = TypeVar("Settings")

STEPS = ("selection", "cascade", "rejectors", "suppression")
"""The parts that a choice can change, in the order in which they act."""


@dataclass(frozen=True)
class Choice:
    about: str
    within_text: bool
    """The paper does not rule it out, and it adds no step of its own."""
    step: str
    changes: Mapping[str, Any]
    """New values for fields of that step's part."""
    confounded_with: tuple[str, ...] = ()
    """It is made where an odd number of these are. That halves the design."""


@dataclass(frozen=True)
class Design:
    """Every combination of the free choices.

    >>> choice = {"about": "", "within_text": True, "step": "cascade", "changes": {}}
    >>> design = Design.of({"a": choice, "b": choice, "c": choice | {"confounded_with": "ab"}})
    >>> ["".join(sorted(reading)) for reading in design.readings]
    ['', 'bc', 'ac', 'ab']
    """

    choices: Mapping[str, Choice]

    @classmethod
    def of(cls, config: Mapping[str, Mapping[str, Any]]) -> "Design":
        """Choices go by step and then by name, whatever their order in the config."""
        choices = {name: Choice(**fields) for name, fields in config.items()}
        order = sorted(choices, key=lambda name: (STEPS.index(choices[name].step), name))
        return cls({name: choices[name] for name in order})

    def __post_init__(self) -> None:
        for name, choice in self.choices.items():
            allowed = set(self._free) & self.up_to(choice.step, frozenset(self.choices))
            if not allowed >= set(choice.confounded_with):
                raise PedlabError(
                    f"{name} can be confounded only with free choices of its own or an earlier step"
                )

    @property
    def readings(self) -> list[Reading]:
        levels = product((False, True), repeat=len(self._free))
        return [self._completed(frozenset(compress(self._free, made))) for made in levels]

    @property
    def pools(self) -> list[Reading]:
        """The distinct selections, each of which serves many readings."""
        return list(dict.fromkeys(self.up_to("selection", each) for each in self.readings))

    def up_to(self, step: str, reading: Reading) -> Reading:
        """Those of its choices that have acted by the end of this step."""
        steps = STEPS[: STEPS.index(step) + 1]
        return frozenset(name for name in reading if self.choices[name].step in steps)

    def changed(self, part: Settings, step: str, reading: Reading) -> Settings:
        """That step's part, under a reading."""
        for name, choice in self.choices.items():
            if name in reading and choice.step == step:
                try:
                    part = replace(part, **choice.changes)  # type: ignore[type-var]
                except TypeError as error:
                    raise PedlabError(f"{name} cannot change the {step}: {error}") from error
        return part

    def is_within_text(self, reading: Reading) -> bool:
        return all(self.choices[name].within_text for name in reading)

    def name(self, reading: Reading) -> str:
        return " + ".join(name for name in self.choices if name in reading) or "plainest"

    @property
    def _free(self) -> list[str]:
        return [name for name, choice in self.choices.items() if not choice.confounded_with]

    def _completed(self, free: Reading) -> Reading:
        follows = (len(free & set(each.confounded_with)) % 2 for each in self.choices.values())
        return free.union(compress(self.choices, follows))
