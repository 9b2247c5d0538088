"""One value for every setting, and the rules by which they go together."""

import re
from dataclasses import dataclass, replace
from typing import Any, Self

from fnn.core.checks import InputError, check_choice
from fnn.core.losses import losses_for
from fnn.data.features import PLAIN
from fnn.data.generators import FOR_ONE_LESSON, built_in
from fnn.data.sources import Source
from fnn.lab.settings.declarations import SETTINGS, Declared, Effect, setting_named
from fnn.lab.settings.value_types import (
    OneOf,
)


@dataclass(frozen=True)
class Settings(Declared):
    """Make one with `Settings().changed(...)`, which checks every value."""

    @property
    def source(self) -> Source:
        return built_in(self.dataset) if isinstance(self.dataset, str) else self.dataset

    @property
    def is_curve(self) -> bool:
        """One input and a number, which can be drawn as an x-y plot."""
        return len(self.source.axes) == 1 and not self.source.task.classes

    def worded(self, text: str) -> str:
        """With the word for what this run counts."""
        if not self.by_step:
            return text
        return (
            re.sub(r"\b([Aa])n epoch", r"\1 step", text)
            .replace("epoch", "step")
            .replace("Epoch", "Step")
        )

    def changed(self, /, **values: Any) -> Self:
        """A checked copy. Settings that are not named give way to those that are."""
        checked: dict[str, Any] = {
            name: setting_named(name).value_type.check(value, name)
            for name, value in values.items()
        }
        new = replace(self, **checked)
        follow: dict[str, Any] = {}
        if new.dataset != self.dataset:
            follow = {"rows": new.source.usual_rows, "added": (), "removed": ()}
            follow["split_added"] = False
            if type(new.source.task) is not type(self.source.task):
                follow["output_activation"] = "sigmoid"
        if (new.rows, new.sample, new.seed) != (self.rows, self.sample, self.seed):
            follow["removed"] = ()  # those row numbers would now be other points
        if new.hidden != self.hidden:
            follow["off"] = ()
        if not new.applies("features"):
            follow["features"] = PLAIN
        new = replace(self, **(follow | checked))
        for name in ("output_activation", "loss"):
            allowed = new.choices(name)
            if name in checked:
                check_choice(checked[name], f"With these settings, {name}", allowed)
            elif getattr(new, name) not in allowed:
                first: dict[str, Any] = {name: allowed[0]}
                new = replace(new, **first)
        new._check_fit()
        return new

    def _check_fit(self) -> None:
        if not self.features:
            raise InputError("Every input is switched off. The network needs at least one.")
        if len(self.source.axes) != 2 and self.features != PLAIN:
            raise InputError("features need a data set with two inputs.")
        if self.added and not (len(self.source.axes) == 2 or self.is_curve):
            raise InputError("Added points need a data set with two inputs, or a curve.")
        if any(label >= len(self.source.task.outputs) for _, _, label in self.added):
            raise InputError("An added point names a class that this data set does not have.")
        if any(layer > len(self.hidden) or n >= self.hidden[layer - 1] for layer, n in self.off):
            raise InputError("off names a hidden node that this network does not have.")

    def choices(self, name: str) -> list[str]:
        """The values of a one-of setting that go with the other settings."""
        if name == "loss":
            return losses_for(self.output_activation)
        if name == "output_activation":
            return self.source.task.output_activations
        value_type = SETTINGS[name].value_type
        assert isinstance(value_type, OneOf)
        return [key for key in value_type.labels if name != "dataset" or key not in FOR_ONE_LESSON]

    def applies(self, name: str) -> bool:
        """Whether a setting makes any difference, given the others."""
        use = self.source.use
        return {
            "rows": use in ("draw", "repeat") and self.dataset not in ("blank", "blank_curve"),
            "noise": use == "draw" and self.dataset not in ("blank", "blank_curve"),
            "split_added": bool(self.added),
            "training_share": use != "whole",
            "features": len(self.source.axes) == 2,
            "activation": bool(self.hidden),
            "off": bool(self.hidden),
            "momentum": self.optimiser == "momentum",
            "decisions": bool(self.source.task.classes),
            "validation_share": use != "whole",
            "rare_weight": bool(self.source.task.classes),
            "threshold": len(self.source.task.classes) == 2 and len(self.source.task.outputs) == 1,
            "shift": bool(self.source.picture_side),
            "hidden_space": bool(self.hidden) and self.hidden[-1] >= 2,
        }.get(name, True)

    def differences(self, other: "Settings") -> dict[str, Any]:
        """This one's values, where they are not the other's."""
        values = {name: getattr(self, name) for name in SETTINGS}
        return {name: value for name, value in values.items() if value != getattr(other, name)}

    def differences_in_numbers(self, other: "Settings") -> dict[str, Any]:
        """The differences that would alter a number of the run."""
        return {
            name: value
            for name, value in self.differences(other).items()
            if SETTINGS[name].effect is not Effect.VIEW and self.applies(name)
        }
