import streamlit as st

from fnn.ui import lesson

lesson.start("Overfitting")
st.markdown("""
A large network, and only 30 noisy points to learn from. Another 120, not shown, test it.
Press **Start**, and watch the two curves part as the map bends to catch every training point.
""")

run = lesson.simulation(
    dataset="moons",
    rows=150,
    training_share=0.2,
    noise=0.5,
    scale=True,
    hidden=[8, 8],
    activation="tanh",
    start_weights="xavier",
    optimiser="adam",
    learning_rate=0.003,
    batch_size=5,
    seed=5,
    epochs=2000,
    speed=200,
    mark_best=True,
    controls=["rows", "hidden", "l2", "stop_epoch", "show_test"],
)

st.header("What is happening", anchor=False)
lesson.claim(
    "The data is two interlocking moons, blurred by noise. The network learns the moons first, "
    "and then the noise. By epoch 2,000 its test error is above 0.19, and a third or more above "
    "its lowest, while its training error is below 0.05. That is **overfitting**.",
    error_below=0.05,
    test_error_above=0.19,
    test_error_rise=4 / 3,
    usually=0.95,
)
st.markdown("There are four usual cures. Each keeps the test error below 0.19. Try them.")
MORE = {"rows": 600, "training_share": 0.5}
lesson.claim(
    "Over 300 training rows the noise averages out.",
    setup=MORE,
    button="More data",
    test_error_below=0.19,
    usually=0.95,
)
lesson.claim(
    "One hidden node cannot bend round every point.",
    setup={"hidden": [1]},
    button="Fewer nodes",
    test_error_below=0.19,
    usually=0.7,
)
lesson.claim(
    r"Adding $0.01 \cdot \frac{1}{2} \sum w^2$ to the loss charges for large weights.",
    setup={"l2": 0.01},
    button="An L2 penalty",
    test_error_below=0.19,
    usually=0.9,
)
lesson.claim(
    "At epoch 40 the noise has not been learnt yet.",
    setup={"stop_epoch": 40, "epochs": 40, "speed": 10},
    button="Stop early",
    test_error_below=0.19,
    usually=0.85,
)
st.markdown("""
Choosing when to stop by looking at the test error uses up the test rows: they are no longer
unseen. Real studies make such choices on a third set, the **validation rows**.
""")
lesson.words("overfitting", "regularisation", "validation rows")

st.header("Compare two runs", anchor=False)
lesson.compare()

st.header("Try it", anchor=False)
lesson.prediction(
    run,
    "With 300 training rows in place of 30, what happens to the **training** error at epoch 2,000?",
    id="more-rows",
    options=["It is lower", "It is about the same", "It is higher"],
    outcome="300 noisy points cannot all be memorised, so the training error is honest again.",
    setup=MORE,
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
lesson.number(
    run,
    "Set up 30 points of your own, and train for exactly 500 epochs. How far is the test error "
    "above the training error? Give three decimals.",
    id="own-gap",
    measure=lambda run: run.scores.test_error - run.scores.training_error,
    tolerance=0.001,
    hint="Both errors are above the figure.",
    setup={"epochs": 500},
    personal=True,
    points=2,
)
lesson.question(
    "A model is right about every patient that it was trained on. What does that tell you?",
    id="training-score",
    right="Little, until it is tested on other patients",
    wrong={
        "It has found the true rule": "This network did as well, and had learnt noise.",
        "It must be overfitting, since no real rule is that perfect": "Not always: AND was learnt "
        "perfectly. Only a test can tell.",
    },
    attempts=2,
    later=0.5,
)
lesson.challenge(
    run,
    "Overfit on purpose. With 500 rows, 100 of them for training, get the training error "
    "below 0.01.",
    id="memorise",
    setup={"rows": 500},
    keep=["rows", "noise", "training_share"],
    error_below=0.01,
    hints=["It must bend round every point. Afterwards, look at what the test error did."],
    solution={"hidden": [16, 16], "epochs": 3000},
)
