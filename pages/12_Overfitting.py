import streamlit as st

from fnn.ui import lesson

lesson.start("Overfitting")
st.markdown("""
A large network, and only 40 noisy points: 20 to learn from, and 20 (dark rims) to test it.
Press **Start**, and watch the two curves part as the map bends to catch every training point.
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
st.markdown("There are four usual cures. Set each one up, and train it.")
lesson.claim(
    "With 600 rows the noise averages out, and the test error ends below 0.1.",
    setup={"rows": 600},
    button="More data",
    test_error_below=0.1,
)
lesson.claim(
    "Two hidden nodes cannot bend round every point: below 0.17.",
    setup={"hidden": [2]},
    button="Fewer nodes",
    test_error_below=0.17,
)
lesson.claim(
    r"Charging for large weights, by adding $0.01 \cdot \frac{1}{2} \sum w^2$ to what training "
    "tries to shrink, keeps the map smooth: below 0.1.",
    setup={"l2": 0.01},
    button="An L2 penalty",
    test_error_below=0.1,
)
lesson.claim(
    "At epoch 80 the noise has not been learnt yet: below 0.09.",
    setup={"stop_epoch": 80, "epochs": 80, "speed": 20},
    button="Stop early",
    test_error_below=0.09,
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
    id="more-rows",
    options=["It is lower", "It is about the same", "It is higher"],
    outcome="300 noisy points cannot all be memorised, so the training error is honest again.",
    setup={"rows": 600},
    error_above=0.04,
)
lesson.number(
    run,
    "Train for 500 epochs or more and stop. At which epoch was the test error lowest?",
    id="best-epoch",
    measure="best_test_epoch",
    tolerance=5,
    hint="It is marked on the curves.",
    setup={},
    from_epoch=500,
)
lesson.question(
    "A model is right about every patient that it was trained on. What does that tell you?",
    id="training-score",
    right="Little, until it is tested on other patients",
    wrong={
        "It has found the true rule": "This network did as well, and had learnt noise.",
        "It must be overfitting": "Not always: AND was learnt perfectly. Only a test can tell.",
    },
)
lesson.challenge(
    run,
    "With the same 40 rows and no penalty, have a test error below 0.1 after 2,000 epochs.",
    id="simple-network",
    setup={},
    keep=["rows", "noise", "seed", "l2"],
    from_epoch=2000,
    test_error_below=0.1,
    hints=["With so few points, how simple a network do you dare to try?"],
    solution={"hidden": []},
)
