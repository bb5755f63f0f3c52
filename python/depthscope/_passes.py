"""What `depthscope passes` lists."""

import json
from typing import Any, NamedTuple

from . import _native


class Setting(NamedTuple):
    """One setting of a pass."""

    default: Any
    accepts: str  # such as "a whole number from 0 to 16"
    unit: str
    help: str


class Pass(NamedTuple):
    """One type of pass."""

    group: str
    help: str
    definition: str  # exactly what it computes, in Markdown
    kinds: dict[str, str]  # the kind of plane that it gives, for each kind that it takes
    inputs: dict[str, str]  # the planes that it reads besides `in`, and what for
    settings: dict[str, Setting]


def passes() -> dict[str, Pass]:
    """Every pass, by type."""
    return {
        name: Pass(
            group,
            summary,
            definition,
            dict(kinds),
            dict(inputs),
            {key: Setting(json.loads(default), *rest) for key, default, *rest in settings},
        )
        for name, group, summary, definition, kinds, inputs, settings in _native.passes()
    }


def presets() -> list[str]:
    """The names of the built-in presets."""
    return _native.presets()
