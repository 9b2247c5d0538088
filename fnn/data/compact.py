"""Rows of numbers in little room. A class's uploads share one small server."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from fnn.core.checks import Floats


def _narrowest(values: Floats) -> np.ndarray:
    with np.errstate(over="ignore"):
        narrowed = (values.astype(dtype) for dtype in (np.float16, np.float32))
        return next((each for each in narrowed if np.array_equal(each, values)), values)


class CompactRows:
    """Held in the narrowest type that is exact. Indexing gives them back as float64."""

    def __init__(self, columns: Iterable[ArrayLike]) -> None:
        self._held = np.column_stack([_narrowest(np.asarray(each, float)) for each in columns])
        self.shape, self.size, self.nbytes = self._held.shape, self._held.size, self._held.nbytes

    def __getitem__(self, index: Any) -> Floats:
        return np.array(self._held[index], np.float64, order="C")

    def __len__(self) -> int:
        return len(self._held)

    def columns(self) -> Iterable[Floats]:
        return (self[:, place] for place in range(self.shape[1]))
