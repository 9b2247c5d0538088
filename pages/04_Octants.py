import streamlit as st

from fnn.ui import lesson

lesson.start("Octants")
st.markdown("""
Three inputs make a cube, with an output for each of its eight corners. A map has only two axes,
so it shows a **slice**. Press **Start**, then move the **Z** slider from front (0) to back (1).
""")

run = lesson.simulation(
    dataset="octants",
    hidden=[3],
    seed=1,
    epochs=200,
    speed=20,
    controls=["hidden", "learning_rate", "rows", "seed"],
)

st.header("What is happening", anchor=False)
st.markdown(r"""
| X | Y | Z | The output that should be on |
|--|--|--|--|
| 0.8 | 0.9 | 0.2 | Upper Right Front |
| 0.8 | 0.9 | 0.7 | Upper Right Back |
| 0.1 | 0.3 | 0.9 | Lower Left Back |

There are 400 points, half of them for training. Every map and minimap holds Z at the slider's
value. Points near that slice are sharp; the further away they lie, the more they blur and fade.
The slice starts at $Z = 0.5$, the very border of front and back, where the outputs are unsure.

One hidden minimap looks nearly flat. That node is not idle: it cares about Z, which is the same
all over the slice. Set **Up** to Z, under the map, and its edge appears.
""")
lesson.claim(
    "With a hidden node for each direction of the cube, 200 epochs get at least 95% of the test "
    "rows right.",
    accuracy=0.95,
    usually=0.8,
)
lesson.words("feature", "class")

st.header("Try it", anchor=False)
lesson.prediction(
    run,
    "With two hidden nodes, how many of the test rows will be right after 200 epochs?",
    id="two-nodes",
    options=["Nearly all", "More than half, but far from all", "One in eight, as by chance"],
    outcome="Two nodes flatten the cube onto a sheet, and some octants land on top of others.",
    setup={"hidden": [2]},
    accuracy=0.5,
    accuracy_below=0.85,
)
lesson.question(
    "After training, the map of Upper Right Front is all blue at Z = 0.9. Why?",
    id="blue-slice",
    right="That slice is at the back, where this output should be off",
    wrong={
        "The network has failed to learn that output, and needs more epochs": "Slide Z to 0.1 and "
        "look again.",
        "No training point has Z near 0.9": "The sharp points are the ones near the slice.",
    },
    attempts=2,
    later=0.5,
)
lesson.number(
    run,
    "Train for 200 epochs or more and stop. What is the activation of Upper Right Front at "
    "X = 0.6, Y = 0.6, Z = 0.4?",
    id="activation",
    measure=lambda run: run.predict([[0.6, 0.6, 0.4]])[0, 0],
    tolerance=0.02,
    hint="Under **Data point**, choose **Any inputs, by slider**.",
    setup={},
    from_epoch=200,
)
lesson.number(
    run,
    "Set up a start of your own, and train it for exactly 200 epochs. Which hidden node cares most "
    "about Z? Give the weight from Z into it, to two decimals.",
    id="own-z",
    measure=lambda run: max(run.network.weights[0][2], key=abs),
    tolerance=0.02,
    hint="See **Numbers**, under **Look closer**. Take the strongest link from Z, with its sign.",
    personal=True,
    points=2,
)
