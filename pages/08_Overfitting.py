import streamlit as st

from fnn.ui import lesson

lesson.start("Overfitting")
st.markdown("""
A large network, and only 20 noisy points to learn from. Press **Start** and watch the two curves
part, as the map bends to catch every training point and loses the test points (dark rims).
""")

run = lesson.simulation(
    dataset="moons",
    rows=40,
    noise=0.35,
    scale=True,
    hidden=[8, 8],
    activation="tanh",
    start_weights="xavier",
    learning_rate=0.1,
    batch_size=5,
    seed=12,
    epochs=2000,
    speed=200,
    show_test=True,
    mark_best=True,
    controls=["rows", "hidden", "l2", "stop_epoch"],
)

st.header("What is happening", anchor=False)
lesson.claim(
    "The data is two interlocking moons, blurred by noise. The network learns the moons first, "
    "and then the noise. By epoch 2,000 its training error is below 0.005 and its test error is "
    "above 0.3, worse than answering 0.5 every time. That is **overfitting**.",
    error_below=0.005,
    test_error_above=0.3,
)
st.markdown("There are four usual cures. Try each, and train it.")
CURES = [
    ("More data", "With 600 rows the noise averages out", {"rows": 600}, 0.1),
    ("Fewer nodes", "Two hidden nodes cannot bend round every point", {"hidden": [2]}, 0.17),
    (
        "An L2 penalty",
        r"Adding $0.01 \cdot \frac{1}{2} \sum w^2$ to the loss makes sharp bends costly",
        {"l2": 0.01},
        0.14,
    ),
    (
        "Stop early",
        "At epoch 80 the noise is not yet learnt",
        {"stop_epoch": 80, "epochs": 80},
        0.09,
    ),
]
for name, reason, setup, limit in CURES:
    with st.container(horizontal=True, vertical_alignment="center"):
        lesson.preset(name, **setup)
        lesson.claim(
            f"{reason}: the test error ends below {limit}.", setup=setup, test_error_below=limit
        )
st.markdown("""
Choosing when to stop by looking at the test error uses up the test rows: they are no longer
unseen. Real studies keep a third set of rows for the final score.
""")

st.header("Compare two runs", anchor=False)
lesson.compare()

st.header("Try it", anchor=False)
lesson.prediction(
    run,
    "With 600 rows in place of 40, what happens to the **training** error at epoch 2,000?",
    options=["It is lower", "It is about the same", "It is higher"],
    outcome="300 noisy points cannot all be memorised, so the training error is honest again.",
    setup={"rows": 600},
    error_above=0.04,
)
lesson.number(
    run,
    "Train for 500 epochs or more and stop. At which epoch was the test error lowest?",
    measure="best_test_epoch",
    tolerance=5,
    hint="It is marked on the curves.",
    from_epoch=500,
)
lesson.question(
    "A model is right about every patient that it was trained on. What does that tell you?",
    right="Little, until it is tested on other patients",
    wrong={
        "It has found the true rule": "This network did as well, and had learnt noise.",
        "It must be overfitting": "Not always: AND was learnt perfectly. Only a test can tell.",
    },
)
lesson.challenge(
    run,
    "With the same 40 rows, have a test error below 0.15 after 2,000 epochs.",
    keep=["rows", "noise", "seed"],
    from_epoch=2000,
    test_error_below=0.15,
    hints=["Too small a penalty does nothing, and too large a one flattens the map."],
    solution={"l2": 0.01},
)
