"""How much of a target one column explains by itself, whatever the shape of the relation."""

import numpy as np
from numpy.random import RandomState

from fnn.core.checks import Floats

MOST_ROWS = 3000


def sample_rows(count: int) -> np.ndarray:
    """Shuffled, so that a file which is sorted by its target does not show through ties."""
    return RandomState(0).permutation(count)[:MOST_ROWS]


def explained_share(cells: np.ndarray, targets: Floats) -> float:
    """About 0 for noise, and 1 if rows that are neighbours in `cells` agree as well as any can."""

    def roughness(order: np.ndarray) -> float:
        return float(np.mean(np.diff(targets[order], axis=0) ** 2))

    least, by_chance = roughness(np.lexsort(targets.T)), 2 * float(targets.var(axis=0).mean())
    found = roughness(np.argsort(cells, kind="stable"))
    return 1 - (found - least) / (by_chance - least) if by_chance > least else 0.0
