"""What training tries to make small.

squared:        0.5 * sum((target - output)**2)
cross_entropy:  -sum(target * log(output)), and for sigmoids -sum((1 - target) * log(1 - output))
perceptron:     the size of the total input, summed over the step outputs that are wrong
"""

SQUARED, CROSS_ENTROPY, PERCEPTRON = range(3)
LOSSES = {"squared": SQUARED, "cross_entropy": CROSS_ENTROPY, "perceptron": PERCEPTRON}


def losses_for(output_activation: str) -> list[str]:
    """Cross-entropy needs outputs that can be read as probabilities. A step has no slope."""
    if output_activation == "step":
        return ["perceptron"]
    return ["squared", "cross_entropy"][: 1 + (output_activation in ("sigmoid", "softmax"))]
