import streamlit as st

from fnn.ui import lesson

lesson.start("XOR")
st.markdown("""
The output should be on when **exactly one** input is on. First press **No hidden layer** and
**Start**, and see it fail. Then press **Two hidden nodes**, and watch the line that each one draws.
""")
with st.container(horizontal=True, gap="xsmall"):
    lesson.preset("No hidden layer", hidden=[])
    lesson.preset("Two hidden nodes")

run = lesson.simulation(
    dataset="xor",
    hidden=[2],
    seed=1,
    epochs=50,
    speed=5,
    controls=["hidden", "learning_rate", "seed", "hidden_space"],
)

st.header("What is happening", anchor=False)
lesson.claim(
    "One node can only draw one straight line, and no line has (0, 1) and (1, 0) on one side "
    "with (0, 0) and (1, 1) on the other. With no hidden layer every output stays far "
    "from both 0 and 1, and the error no better than that of always saying 0.5: about 0.25.",
    setup={"hidden": []},
    error_above=0.24,
    error_below=0.3,
    usually=0.9,
)
lesson.claim(
    "Two hidden nodes draw two lines, and the output picks out what lies between them. After 50 "
    "epochs the error is below 0.01.",
    error_below=0.01,
    usually=0.6,
)
st.markdown("""
Switch on **Show the hidden space** and train again. Each row is now placed by the activations
that it gives the two hidden nodes. Learning squashes the square almost flat and bends it,
until (0, 1) and (1, 0) land together and one straight line, the output's, is enough.

Press **Reset** and train a few more times. It picks a new **seed**, the number from which the
random weights are drawn. **About one start in three gets stuck**, with an error near 0.13.
Training takes small steps downhill, and from some starting weights downhill leads
to a hollow that is not the lowest: a *local minimum*.

As in AND, an epoch is 240 rows, and the test rows repeat the training rows.
""")
lesson.words("hidden layer", "seed", "local minimum")

st.header("Try it", anchor=False)
lesson.prediction(
    run,
    "With no hidden layer, will 1,000 epochs be enough to learn XOR?",
    id="more-epochs",
    options=["Yes, it only needs longer", "It will come close", "No, it will be no better"],
    outcome="More training cannot help a network that is unable to express the answer.",
    setup={"hidden": [], "epochs": 1000, "speed": 200},
    error_above=0.24,
)
lesson.question(
    "Why does the error stall without a hidden layer?",
    id="stall",
    right="No straight line separates the two classes",
    wrong={
        "It needs many more epochs before the weights settle": "Try 1,000: the error stays near "
        "0.25.",
        "The learning rate is wrong": "Try others: the map only ever shows one straight edge.",
    },
    attempts=2,
    later=0.5,
)
lesson.challenge(
    run,
    "Seed 0 gets stuck. Keep that seed, and make it learn XOR.",
    id="stuck-seed",
    setup={"seed": 0},
    keep=["seed"],
    error_below=0.01,
    hints=["A spare hidden node gives the network another way downhill."],
    solution={"hidden": [4]},
)
lesson.written(
    "Look at the two hidden minimaps of a trained network. What does each detect?",
    id="hidden-nodes",
)
