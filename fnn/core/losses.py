"""What training tries to make small, and what that asks of each output node.

squared:        0.5 * sum((target - output)**2)
cross_entropy:  -sum(target * log(output)), and for sigmoids -sum((1 - target) * log(1 - output))
"""

from fnn.core.activations import SOFTMAX, slope
from fnn.core.checks import Floats
from fnn.core.compiled import compiled
from fnn.core.wiring import Signals, Wiring

SQUARED, CROSS_ENTROPY = range(2)
LOSSES = {"squared": SQUARED, "cross_entropy": CROSS_ENTROPY}


def losses_for(output_activation: str) -> list[str]:
    """Cross-entropy needs outputs that can be read as probabilities."""
    return list(LOSSES) if output_activation in ("sigmoid", "softmax") else ["squared"]


@compiled
def compare(wiring: Wiring, loss: int, targets: Floats, row: int, signals: Signals) -> None:
    """Set each output's error, and its delta: minus the loss's derivative by its total."""
    last = len(wiring.sizes) - 1
    kind = wiring.kinds[last]
    shared_error = 0.0
    for node in range(wiring.sizes[last]):
        signals.error[last, node] = targets[row, node] - signals.activation[last, node]
        shared_error += signals.error[last, node] * signals.activation[last, node]

    for node in range(wiring.sizes[last]):
        error, output = signals.error[last, node], signals.activation[last, node]
        if loss == CROSS_ENTROPY:  # the logarithm cancels the slope
            signals.delta[last, node] = error
        elif kind == SOFTMAX:  # one share can only rise as the others fall
            signals.delta[last, node] = (error - shared_error) * output
        else:
            signals.delta[last, node] = error * slope(kind, output)
