import streamlit as st

from fnn.ui import lesson

lesson.start("Depth")
st.markdown("""
Six hidden layers should make short work of a circle. Press **Start**, and nothing happens. The
bars show why: hardly any correction reaches the first layers. Now try **ReLU**.
""")
RELU = {"activation": "relu"}
with st.container(horizontal=True, gap="xsmall"):
    lesson.preset("Sigmoid")
    lesson.preset("ReLU", **RELU)
    lesson.preset("ReLU, too fast", **RELU, learning_rate=3)
    lesson.preset("ReLU, tiny weights", **RELU, start_weights="small")

run = lesson.simulation(
    dataset="circle",
    rows=300,
    scale=True,
    hidden=[6] * 6,
    start_weights="xavier",
    loss="cross_entropy",
    learning_rate=0.1,
    batch_size=10,
    seed=1,
    epochs=100,
    speed=10,
    views=["gradients", "map", "activation"],
    controls=["activation", "start_weights", "learning_rate", "hidden"],
)

st.header("What is happening", anchor=False)
st.markdown(r"""
On its way back, a correction is multiplied by a weight and by a node's **slope** at every layer.
The dashed line is that slope. A sigmoid's is never above ¼, and
$\tfrac{1}{4} \times \tfrac{1}{4} \times \dots$ six times over is 1 in 4,096. This is the
**vanishing gradient**. Mind the scale of the bars: 1e-2 is a hundredth, and 1e-4 is a hundredth
of that.

A ReLU's slope is 1 wherever the node is on, so a correction passes through undimmed.
""")
lesson.claim(
    "After 100 epochs, six layers of sigmoids are no better than a coin.",
    accuracy_below=0.6,
    usually=1,
)
lesson.claim(
    "Six layers of ReLUs get 95% of the test points or more.", setup=RELU, accuracy=0.95, usually=1
)
st.markdown("""
ReLU has a weakness of its own. Where its total is negative, its slope is 0. One large step can
leave a node negative for every row, and then no correction ever reaches it again. It is **dead**.
""")
lesson.claim(
    "At a rate of 3, so many nodes die that it is back to guessing.",
    setup=RELU | {"learning_rate": 3},
    accuracy_below=0.6,
    usually=1,
)
lesson.claim(
    "The **starting weights** are the other factor at each layer. Weights within ±0.1 starve even "
    "ReLUs. The rule named after Xavier Glorot and Kaiming He sizes them to suit each layer.",
    setup=RELU | {"start_weights": "small"},
    accuracy_below=0.6,
    usually=1,
)
lesson.words("slope", "gradient", "vanishing gradient", "ReLU", "tanh")

st.header("Try it", anchor=False)
lesson.prediction(
    run,
    "Tanh is a sigmoid stretched to run from −1 to 1, and its slope reaches 1. Will six layers of "
    "it learn the circle?",
    id="tanh",
    options=["Yes", "No, it levels off as the sigmoid does"],
    outcome="Its nodes start near the middle, where the slope is close to 1.",
    setup={"activation": "tanh"},
    accuracy=0.95,
)
lesson.question(
    "Why can a dead ReLU node not recover by itself?",
    id="dead",
    right="Its slope is 0 for every row",
    wrong={
        "Its weights have all been set to zero": "They can be anything. Look at the dashed line.",
        "The learning rate is too low to move it": "Any rate times this gradient is the same.",
    },
    attempts=2,
    later=0.5,
)
lesson.challenge(
    run,
    "Keep the sigmoids, and get 95% of the test points right within 100 epochs.",
    id="shallow",
    setup={},
    keep=["activation", "rows"],
    accuracy=0.95,
    within_epochs=100,
    hints=["How many slopes does the correction have to pass?", "Then raise the learning rate."],
    solution={"hidden": [6], "learning_rate": 0.5},
)
lesson.written("A friend says that more layers are always better. What do you reply?", id="more")
