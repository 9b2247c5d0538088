"""Examples to learn from: one row of inputs and one row of targets each."""

from typing import Self

from numpy.typing import ArrayLike

from fnn.core.checks import Floats, InputError, Rows, finite_array


class Dataset:
    def __init__(self, inputs: ArrayLike, targets: ArrayLike) -> None:
        self._inputs = finite_array(inputs, "inputs", 2)
        self._targets = finite_array(targets, "targets", 2)
        if len(self._inputs) != len(self._targets):
            raise InputError(
                f"inputs has {len(self._inputs)} rows, but targets has {len(self._targets)}."
            )

    @classmethod
    def sharing(cls, inputs: Floats, targets: Floats) -> Self:
        """Of rows that are checked already, and that are not copied."""
        shared = cls.__new__(cls)
        shared._inputs, shared._targets = inputs, targets
        return shared

    @property
    def inputs(self) -> Floats:
        return self._inputs

    @property
    def targets(self) -> Floats:
        return self._targets

    @property
    def rows(self) -> Rows:
        return self._inputs, self._targets

    def __len__(self) -> int:
        return len(self._inputs)

    def __repr__(self) -> str:
        return f"<Dataset of {len(self)} rows>"
