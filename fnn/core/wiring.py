"""How a network is laid out for the compiled loops.

All weights and biases sit in one flat array. Each node owns a stretch of it: its bias, then the
weight of the link from each node of the layer before. Layer 0 holds the inputs.
"""

from typing import NamedTuple

import numpy as np

from fnn.core.checks import Flags, Floats, Integers
from fnn.core.compiled import compiled

BIAS = -1  # a bias is stored as if it were the link from node -1


class Wiring(NamedTuple):
    sizes: Integers  # [layer] how many nodes it has
    kinds: Integers  # [layer] its activation function
    has_bias: Flags  # [layer]
    first_link: Integers  # [layer, node] where the weights into that node begin
    is_on: Floats  # [layer, node] 1, or 0 for a node that is switched off


class Signals(NamedTuple):
    """What one row of data leaves at each node. Every array is [layer, node]."""

    total: Floats  # bias + weighted sum of the layer before
    activation: Floats  # what the node passes on
    error: Floats  # how much higher the activation should have been
    delta: Floats  # how much higher the total should have been


@compiled
def blank_signals(wiring: Wiring) -> Signals:
    shape = wiring.first_link.shape
    return Signals(np.zeros(shape), np.zeros(shape), np.zeros(shape), np.zeros(shape))
