"""Training and scoring for notebooks and scripts: checked arguments in, a new network out."""

from fnn.core.checks import InputError, Rows, check_choice, check_number, check_whole
from fnn.core.layers import blank_signals, laid_out
from fnn.core.losses import LOSSES, losses_for
from fnn.core.network import Network
from fnn.core.optimisers import OPTIMISERS, Rule, blank_memory
from fnn.core.reading import score
from fnn.core.training import learner_for, train_epochs
from fnn.data.dataset import Dataset

UPDATES_AT_ONCE = 20_000_000  # of one weight for one row


def train(
    network: Network,
    data: Dataset,
    epochs: int = 1,
    learning_rate: float = 0.5,
    batch_size: int = 1,
    momentum: float = 0.0,
    *,
    loss: str = "squared",
    adam: bool = False,
    l1: float = 0.0,
    l2: float = 0.0,
) -> Network:
    """Present the rows in the order given, and descend the mean gradient of each batch."""
    rows = _fitting_rows(network, data)
    epochs = check_whole(epochs, "epochs", 0)
    momentum = check_number(momentum, "momentum", 0, 1)
    if adam and momentum:
        raise InputError("Adam has a momentum of its own: leave momentum at 0.")
    optimiser = "momentum" if momentum else "sgd"
    rule = Rule(
        learning_rate=check_number(learning_rate, "learning_rate", 0),
        batch_size=check_whole(batch_size, "batch_size", 1),
        loss=LOSSES[check_choice(loss, "loss", losses_for(network.output_activation))],
        optimiser=OPTIMISERS["adam" if adam else optimiser],
        momentum=momentum,
        l1=check_number(l1, "l1", 0),
        l2=check_number(l2, "l2", 0),
    )
    learner = learner_for(network.shape, rule, network.values, blank_memory(rule, network.values))
    # Compiled code cannot hear Ctrl-C, so it is given a little work at a time.
    stretch = 1 + UPDATES_AT_ONCE // (len(data) * (len(network.values) + 30))
    for start in range(0, epochs, stretch):
        end = min(start + stretch, epochs)
        if (reached := train_epochs(learner, rows, start, end)) < end:
            raise InputError(f"Training diverged in epoch {reached + 1}: lower the learning_rate.")
    return network.with_values(learner.values)


def mean_squared_error(network: Network, data: Dataset) -> float:
    """The mean of the squared differences, over rows and outputs."""
    shape, rows = network.shape, _fitting_rows(network, data)
    error, _ = score(shape, laid_out(shape, network.values), blank_signals(shape), rows, 0.5)
    return error


def _fitting_rows(network: Network, data: Dataset) -> Rows:
    if not isinstance(network, Network):
        raise InputError(f"network must be an fnn.Network, not {type(network).__name__}.")
    if not isinstance(data, Dataset):
        raise InputError("Give the inputs and targets together, as fnn.Dataset(inputs, targets).")
    inputs, targets = data.rows
    network.check_width(inputs, "inputs", 0)
    network.check_width(targets, "targets", -1)
    return inputs, targets
