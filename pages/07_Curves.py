import streamlit as st

from fnn.ui import lesson

lesson.start("Curves")
st.markdown("""
One input, **x**, and one number to predict, **y**. Press **Start**, and watch the thick curve find
the points. It adds up the shapes of the thin lines, one from each hidden node.
""")
with st.container(horizontal=True, gap="xsmall"):
    lesson.preset("Sigmoids: steps")
    lesson.preset("ReLUs: bends", activation="relu", hidden=[8])
    lesson.preset("Draw your own", dataset="blank_curve", hidden=[8], activation="tanh")

run = lesson.simulation(
    dataset="wave",
    noise=0.05,
    hidden=[4],
    start_weights="unit",
    optimiser="adam",
    learning_rate=0.03,
    batch_size=10,
    seed=1,
    epochs=300,
    speed=30,
    controls=["hidden", "activation", "points"],
)

st.header("What is happening", anchor=False)
st.markdown(r"""
Predicting a number is called **regression**. The output has no sigmoid to squeeze it, so it is
just a sum:

$$
y = b + w_1 \cdot a_1 + w_2 \cdot a_2 + \dots
$$

Each hidden activation $a$ is one simple shape, which its box in the graph shows. The node's own
weight and bias stretch that shape and slide it left or right. The weight $w$ out of it makes it
taller, or turns it upside down. The thin lines show these parts. Each is slid up or down to
pass through the centre, so that all are in view; the bias $b$ sets the height of their sum.

A sigmoid adds one smooth **step**. A **ReLU** gives 0 for a negative total, and the total itself
for a positive one, so it adds one **bend**. With enough of either, a network can follow any curve
as closely as you like. That does not mean that training will find the weights.
""")
lesson.claim(
    "One sigmoid cannot go up and down, and leaves an error above 0.25.",
    setup={"hidden": [1]},
    button="One node",
    error_above=0.25,
    usually=1,
)
lesson.claim("Four sigmoids bring it below 0.01 in 300 epochs.", error_below=0.01, usually=0.95)
lesson.claim(
    "Eight ReLUs bring it below 0.015, with straight pieces.",
    setup={"activation": "relu", "hidden": [8]},
    error_below=0.015,
    usually=1,
)
st.markdown("""
Now look at the shaded ends. The wave would go on waving, but the network has seen no points there.
It just carries on with whatever slope it has there. **Beyond its data, it is only guessing.**
""")
lesson.words("regression", "ReLU", "sigmoid", "parameter")

st.header("Try it", anchor=False)
lesson.prediction(
    run,
    "With two ReLU nodes, what will the curve look like after 300 epochs?",
    id="two-relus",
    options=["A smooth wave", "At most three straight pieces", "A staircase"],
    outcome="Each ReLU adds one bend at most, and the wave needs more.",
    setup={"activation": "relu", "hidden": [2], "seed": 4},
    error_above=0.1,
)
lesson.number(
    run,
    "Train for 300 epochs or more. At x = 3 the wave is at −0.98. What does your network give? "
    "(Under **Data point**, choose **Any inputs, by slider**.)",
    id="at-the-edge",
    measure=lambda run: run.predict([[3]])[0, 0],
    tolerance=0.1,
    hint="Set the slider to 3, and read the output node.",
    setup={},
    from_epoch=300,
)
lesson.challenge(
    run,
    "Fit the bump, with an error below 0.01, using as few as two hidden nodes.",
    id="bump",
    setup={"dataset": "bump"},
    keep=["rows", "noise"],
    most_nodes=2,
    error_below=0.01,
    hints=["Which shape, used twice, goes up and then comes down again?"],
    solution={"hidden": [2], "activation": "tanh"},
)
lesson.question(
    "A network learns house prices from flats of 40 to 120 m². What of its price for 400 m²?",
    id="beyond",
    right="It should not be trusted",
    wrong={
        "It is as good as the test error says": "The test rows lay among the training rows too.",
        "It is good if there are enough hidden nodes": "Try eight, and look at the shaded ends.",
    },
    attempts=2,
    later=0.5,
)
