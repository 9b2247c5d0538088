"""What training tries to make small.

squared:        0.5 * sum((target - output)**2)
cross_entropy:  -sum(target * log(output)), and for sigmoids -sum((1 - target) * log(1 - output))
"""

SQUARED, CROSS_ENTROPY = range(2)
LOSSES = {"squared": SQUARED, "cross_entropy": CROSS_ENTROPY}


def losses_for(output_activation: str) -> list[str]:
    """Cross-entropy needs outputs that can be read as probabilities."""
    return list(LOSSES) if output_activation in ("sigmoid", "softmax") else ["squared"]
