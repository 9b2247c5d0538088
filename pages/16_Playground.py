import streamlit as st

from fnn.ui import lesson

lesson.start("Playground")
st.markdown("Press **Start**. Then change anything on the figure or in the sidebar, or try these.")
SPIRAL = {
    "dataset": "spiral",
    "training_share": 0.7,
    "hidden": [8, 8, 8],
    "optimiser": "adam",
    "learning_rate": 0.01,
}
with st.container(horizontal=True, gap="xsmall"):
    lesson.preset("Circle")
    lesson.preset("Solve the spiral", **SPIRAL)
    lesson.preset(
        "Three classes",
        dataset="blobs",
        hidden=[4],
        output_activation="softmax",
        loss="cross_entropy",
        decisions=True,
    )
    lesson.preset("Predict a number", dataset="hills", hidden=[8, 6], learning_rate=0.1)

run = lesson.simulation(
    dataset="circle",
    scale=True,
    hidden=[4, 2],
    activation="tanh",
    start_weights="xavier",
    learning_rate=0.3,
    batch_size=10,
    seed=1,
    epochs=200,
    speed=30,
    controls=[
        *("dataset", "rows", "training_share", "noise", "sample", "points", "features", "scale"),
        *("hidden", "activation", "output_activation", "loss", "start_weights", "off"),
        *("learning_rate", "batch_size", "optimiser", "momentum", "l1", "l2"),
        *("stop_error", "stop_epoch", "seed", "start"),
        *("show_test", "decisions", "log_scale", "mark_best", "name_nodes", "surface"),
    ],
)

st.header("Compare two runs", anchor=False)
lesson.compare()

st.header("Repeat from many starts", anchor=False)
lesson.many_starts(starts=20)
lesson.words("loss", "batch", "optimiser", "ReLU", "softmax", "regularisation")

st.header("Try it", anchor=False)
lesson.claim(
    "As it opens, the network gets every test point of the circle right in 200 epochs.",
    accuracy=1,
    usually=0.9,
)
lesson.prediction(
    run,
    "Make the hidden nodes linear, so that they pass their totals on unchanged. Can two such "
    "layers learn the circle?",
    id="linear-nodes",
    options=["Yes, but more slowly", "No, they can only draw one straight line"],
    outcome="A sum of sums is still one sum. The bend in the activation makes layers count.",
    setup={"activation": "linear"},
    accuracy_below=0.75,
)
lesson.number(
    run,
    "Set up a start of your own, and train it for exactly 100 epochs. Then switch off node 1 of "
    "the first hidden layer, in the sidebar under **Network**. What is the test error now, to "
    "three decimals?",
    id="own-node-off",
    measure=lambda run: run.changed(off=[(1, 0)]).scores.test_error,
    tolerance=0.001,
    hint="Do not train again after switching the node off.",
    setup={"epochs": 100},
    personal=True,
    points=2,
)
lesson.question(
    "Start from weights that are all zero. Why does nothing happen?",
    id="zero-weights",
    because="And as tanh(0) is 0, the hidden nodes send nothing, so the links out get no push.",
    setup={"start_weights": "zero"},
    right="No correction can pass back through a weight of zero, and the nodes are all alike",
    wrong={
        "The learning rate is too small": "Raise it, and the hidden nodes still do not stir.",
        "The error is zero already, so there is nothing left for any of the weights to "
        "correct": "The readout says about 0.25.",
    },
    attempts=2,
    later=0.5,
)
lesson.challenge(
    run,
    "Learn the circle with no hidden layer at all.",
    id="no-hidden-layer",
    setup={"hidden": []},
    accuracy=0.98,
    most_nodes=0,
    hints=["Click the faded inputs on the graph. Which tell how far a point is from the middle?"],
    solution={"features": ["x2", "y2"]},
)
lesson.challenge(
    run,
    "Get 95% of the spiral's test points right with at most 16 hidden nodes.",
    id="spiral",
    setup={"dataset": "spiral"},
    keep=["rows", "noise"],
    accuracy=0.95,
    most_nodes=16,
    hints=["Begin from **Solve the spiral**, and take nodes away."],
    solution=SPIRAL | {"hidden": [8, 8], "epochs": 500},
)
lesson.claim(
    "**Solve the spiral** gets at least 95% of its test points right in 200 epochs.",
    setup=SPIRAL,
    accuracy=0.95,
    usually=0.9,
)
