import streamlit as st

from fnn.ui import lesson

lesson.start("Many Starts")
st.markdown("""
One run is an anecdote. XOR sometimes gets stuck, but how often? Press **Run the starts** to train
it from 100 sets of random weights for each size of hidden layer. Then open one that failed.
""")

lesson.setup(dataset="xor", hidden=[2], seed=0, epochs=100, speed=20)
lesson.many_starts(starts=100, vary="hidden")

st.header("One start, close up", anchor=False)
run = lesson.figure(controls=["hidden", "learning_rate", "activation", "seed"])
lesson.closer_look()

st.header("What is happening", anchor=False)
st.markdown(r"""
Each **seed** picks other starting weights and another order of rows, and that alone decides
whether the network finds the answer. Over very many starts, every row is right by epoch 100 in
about 62% with two hidden nodes, 93% with three and 98% with four. Two nodes are enough to
*express* XOR; spare ones make it easier to *find*.

Your shares will differ a little, because 100 starts are only a sample. The **95% interval**
(Wilson's) gives the range of true shares that fit what you saw. Its width shrinks with
$1 / \sqrt{n}$, so halving it takes four times as many starts.
""")
lesson.words("seed", "local minimum")

st.header("Try it", anchor=False)
lesson.prediction(
    run,
    "Seed 0 is stuck at epoch 100. Will it have escaped by epoch 5,000?",
    id="waiting",
    options=["Yes, given time", "No, it stays stuck"],
    outcome="A fresh start is usually a better bet than waiting.",
    setup={"epochs": 5000, "speed": 1000},
    error_above=0.1,
)
lesson.question(
    "One setting succeeds in 7 starts of 10, and another in 6 of 10. What can you conclude?",
    id="ten-starts",
    right="Almost nothing: their intervals overlap widely",
    wrong={
        "The first is better": "Run 10 starts, and look at how wide the interval is.",
        "They are equally good, since the gap is only one start": "They may differ a lot. Ten "
        "starts cannot show it either way.",
    },
    attempts=2,
    later=0.5,
)
lesson.challenge(
    run,
    "Find a start that is still stuck at epoch 100 with three hidden nodes.",
    id="stuck-with-three",
    setup={"hidden": [3]},
    keep=["hidden", "learning_rate", "activation"],
    from_epoch=100,
    accuracy_below=1,
    hints=["Run the starts, and click a map with a cross among those with three nodes."],
    solution={"seed": 5},
)
lesson.written(
    "A paper reports one run of each of two networks. What would you ask its authors?", id="one-run"
)
