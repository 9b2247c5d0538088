import streamlit as st

from fnn.ui import lesson

lesson.start("Gradient Descent")
st.markdown("""
Learning is walking downhill on the error. Press **Step**: the weight moves against the **slope**,
and the line on the right fits better. Click the picture to start elsewhere. Then try two weights.
""")
ONE = {"weights": [[[-3]]], "biases": [None]}
TWO = {"bias": "all", "weights": [[[-3]]], "biases": [[2.5]], "epochs": 60, "speed": 10}
VALLEYS = {"dataset": "vee", "hidden": [1], "activation": "relu", "epochs": 60, "speed": 10}
VALLEYS |= {"weights": [[[-3]], [[-1]]], "biases": [None, None], "learning_rate": 0.03}
with st.container(horizontal=True, gap="xsmall"):
    lesson.preset("One weight", **ONE)
    lesson.preset("Two: crawl", **TWO, learning_rate=0.003)
    lesson.preset("Converge", **TWO, learning_rate=0.2)
    lesson.preset("Zigzag", **TWO, learning_rate=0.55)
    lesson.preset("Diverge", **TWO, learning_rate=0.6)
    lesson.preset("Two valleys", **VALLEYS)

run = lesson.simulation(
    dataset="line",
    bias="none",
    **ONE,
    learning_rate=0.1,
    batch_size=10,
    by_step=True,
    epochs=20,
    speed=2,
    views=["surface", "fit"],
    controls=["learning_rate", "optimiser", "batch_size", "weights"],
)

st.header("What is happening", anchor=False)
st.markdown(r"""
The network here is a straight line, $y = w \cdot x$, and then $y = w \cdot x + b$. Every choice of
weights has an error, so the error is a landscape. The network cannot see it. It can only feel the
slope where it stands, and take a step the other way:

$$
\text{new weight} = \text{weight} - \text{rate} \times \tfrac{1}{2}\,\text{slope}
$$

The half is a habit that keeps other formulas tidy. With several weights, each has a slope of its
own. The list of them is the **gradient**, and this rule is **gradient descent**. The dark lines
join places of equal error, as on a hiker's map, and each step leaves them at a right angle.

Steps shrink by themselves as the ground flattens. But a step can also be too long.
""")
lesson.claim(
    "At a rate of 0.003 it **crawls**: after 60 steps the error is still above 10.",
    setup=TWO | {"learning_rate": 0.003},
    error_above=10,
)
lesson.claim(
    "At 0.2 it **converges**, to an error below 0.06.",
    setup=TWO | {"learning_rate": 0.2},
    error_below=0.06,
)
lesson.claim(
    "At 0.55 each step lands on the far side of the valley. It **zigzags**, but gets there.",
    setup=TWO | {"learning_rate": 0.55},
    error_below=0.06,
)
lesson.claim(
    "Past 0.587 each zigzag is wider than the last, and it **diverges**. That limit is 2 over "
    "how sharply the valley curves, so other data has another.",
    setup=TWO | {"learning_rate": 0.588, "epochs": 2000},
    error_above=1000,
)
lesson.claim(
    "With a hidden node there can be **two valleys**. This start ends in the higher one, with an "
    "error above 2: a **local minimum**.",
    setup=VALLEYS,
    error_above=2,
)
st.markdown("""
Two things in the sidebar change the path. With **Momentum** as the optimiser it keeps part of its
last move, like a rolling ball. With a **batch size** of 1 it feels the slope from a single point
at a time, so each step is cheaper and the path wobbles.
""")
lesson.words("gradient", "gradient descent", "learning rate", "batch", "momentum", "local minimum")

st.header("Try it", anchor=False)
lesson.prediction(
    run,
    "With two weights and a rate of 0.6, where will the error be after 60 steps?",
    id="too-far",
    options=["Lowest of all: it is the fastest", "About where it began", "Far higher"],
    outcome="Each step overshoots the valley by more than it had to go.",
    setup=TWO | {"learning_rate": 0.6},
    error_above=100,
)
lesson.number(
    run,
    "Set up a start of your own. From its weight, its slope and the rate of 0.1, work out the "
    "weight after one step, to two decimals.",
    id="own-step",
    measure=lambda run: run.at(1).network.weights[0][0, 0],
    tolerance=0.01,
    hint="Use the formula above. **Step** will show whether you are near.",
    setup={"epochs": 0},
    personal=True,
    points=2,
)
lesson.question(
    "The slope at a weight is negative. Which way does gradient descent move that weight?",
    id="which-way",
    right="Up",
    wrong={
        "Down": "A negative slope means that the error falls as the weight grows.",
        "It depends on the rate": "The rate sets only how far.",
    },
    attempts=2,
    later=0.5,
)
lesson.challenge(
    run,
    "In **Two valleys**, find a start from which the error ends below 1.",
    id="other-valley",
    setup=VALLEYS,
    keep=["hidden", "bias"],
    from_epoch=20,
    error_below=1,
    hints=["Click the picture, or type two weights. Where is it palest?"],
    solution={"weights": [[[3]], [[-1]]]},
)
lesson.challenge(
    run,
    "Keep the crawling rate of 0.003, and still get the error below 4 within 60 steps.",
    id="momentum",
    setup=TWO | {"learning_rate": 0.003},
    keep=["learning_rate", "bias", "by_step"],
    within_epochs=60,
    error_below=4,
    hints=["What would a rolling ball do?"],
    solution={"optimiser": "momentum"},
)
