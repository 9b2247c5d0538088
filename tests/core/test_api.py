"""The names that notebooks use: what they promise, and what they refuse."""

import subprocess
import sys

import numpy as np
import pytest

import fnn

WEIGHTS, BIASES = [[[1.0, -1.0], [0.5, 2.0]], [[1.0], [-2.0]]], [[0.1, 0.2], [0.3]]
NETWORK = fnn.Network(WEIGHTS, BIASES)
XOR = fnn.Dataset([[0, 0], [0, 1], [1, 0], [1, 1]], [[0], [1], [1], [0]])
LINEAR = fnn.Network([[[1.0], [1.0]]], output_activation="linear")

REFUSALS = {
    "weights must be a list": lambda: fnn.Network([]),
    r"weights\[0\] must be a table": lambda: fnn.Network([[1, 2]]),
    r"weights\[0\] must hold only numbers": lambda: fnn.Network([[[1, 2], [3]]]),
    r"weights\[0\] holds NaN": lambda: fnn.Network([[[np.nan]]]),
    r"weights\[1\] has 1 rows": lambda: fnn.Network([[[1, 2]], [[1]]]),
    "biases has 1 layers": lambda: fnn.Network(WEIGHTS, [[0, 0]]),
    r"biases\[1\] has 2 values": lambda: fnn.Network(WEIGHTS, [[0, 0], [0, 0]]),
    r"biases\[0\] holds NaN or an infinite": lambda: fnn.Network(WEIGHTS, [[0, np.inf], [0]]),
    "Did you mean 'sigmoid'": lambda: fnn.Network(WEIGHTS, activation="sigmiod"),
    "output_activation cannot be 'relu'": lambda: fnn.Network(WEIGHTS, output_activation="relu"),
    "at least two outputs": lambda: fnn.Network(WEIGHTS, output_activation="softmax"),
    "inputs has 2 rows, but targets has 1": lambda: fnn.Dataset([[0], [1]], [[0]]),
    "targets must be a table": lambda: fnn.Dataset([[0], [1]], [0, 1]),
    "targets holds NaN": lambda: fnn.Dataset([[0]], [[np.nan]]),
    "inputs must hold only numbers": lambda: fnn.Dataset([["a"]], [[0]]),
    "inputs has 3 columns": lambda: NETWORK.predict([[0, 0, 0]]),
    "inputs holds NaN": lambda: NETWORK.predict([[0, np.nan]]),
    "inputs has 1 columns": lambda: fnn.train(NETWORK, fnn.Dataset([[0]], [[0]])),
    "targets has 2 columns": lambda: fnn.mean_squared_error(
        NETWORK, fnn.Dataset([[0, 0]], [[0, 0]])
    ),
    "learning_rate .* not -1": lambda: fnn.train(NETWORK, XOR, learning_rate=-1),
    "learning_rate .* not nan": lambda: fnn.train(NETWORK, XOR, learning_rate=np.nan),
    "epochs must be a whole number": lambda: fnn.train(NETWORK, XOR, epochs=2.5),
    "batch_size must be": lambda: fnn.train(NETWORK, XOR, batch_size=0),
    "momentum must be": lambda: fnn.train(NETWORK, XOR, momentum=1.5),
    "l2 must be": lambda: fnn.train(NETWORK, XOR, l2=-1),
    "momentum of its own": lambda: fnn.train(NETWORK, XOR, momentum=0.5, adam=True),
    "loss cannot be": lambda: fnn.train(LINEAR, XOR, loss="cross_entropy"),
    "diverged in epoch": lambda: fnn.train(LINEAR, XOR, epochs=100, learning_rate=10),
}


@pytest.mark.parametrize("message", REFUSALS)
def test_a_wrong_argument_is_named(message):
    with pytest.raises(ValueError, match=message):
        REFUSALS[message]()


def test_training_leaves_the_network_and_its_arguments_alone():
    weights = [np.array(table) for table in WEIGHTS]
    network = fnn.Network(weights, BIASES)
    trained = fnn.train(network, XOR, epochs=3)
    weights[0][0, 0] = network.weights[0][0, 1] = 99
    assert [table.tolist() for table in network.weights] == WEIGHTS
    assert [bias.tolist() for bias in network.biases] == BIASES
    assert trained.weights[0].tolist() != WEIGHTS[0]


def test_the_error_is_a_mean_over_rows_and_outputs():
    network = fnn.Network([[[1.0, 2.0]]], output_activation="linear")
    data = fnn.Dataset([[1], [2]], [[0, 0], [0, 0]])
    assert fnn.mean_squared_error(network, data) == (1 + 4 + 4 + 16) / 4


@pytest.mark.parametrize("output", ["sigmoid", "softmax"])
def test_huge_totals_do_not_overflow(output):
    network = fnn.Network([[[1e6, -1e6]]], output_activation=output)
    np.testing.assert_allclose(network.predict([[1], [-1]]), [[1, 0], [0, 1]], atol=1e-12)


@pytest.mark.parametrize(
    ("call", "hint"),
    [
        (lambda net: fnn.train(net, np.ones((3, 1)), np.ones((3, 1))), r"fnn.Dataset\(inputs"),
        (lambda net: fnn.Dataset([[1], [2]], [0, 1]), r"np.reshape\(targets, \(-1, 1\)\)"),
        (lambda net: fnn.Dataset(np.array([["NaT"]], "datetime64[ns]"), [[1]]), "NaT"),
    ],
)
def test_a_usual_slip_gets_a_hint(call, hint):
    with pytest.raises(ValueError, match=hint):
        call(fnn.Network([[[0.0]]]))


def test_ctrl_c_stops_training():
    program = (
        "import fnn, _thread, threading\n"
        "job = fnn.Network([[[0.0]]]), fnn.Dataset([[1]], [[1]])\n"
        "fnn.train(*job)\n"
        "threading.Timer(0.1, _thread.interrupt_main).start()\n"
        "fnn.train(*job, epochs=10**15)"
    )
    ended = subprocess.run([sys.executable, "-c", program], capture_output=True, timeout=120)
    assert b"KeyboardInterrupt" in ended.stderr
