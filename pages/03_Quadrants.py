import streamlit as st

from fnn.ui import lesson

lesson.start("Quadrants")
st.markdown("""
The inputs are now any **X** and **Y** from 0 to 1, and there is an output for each corner of the
square. Press **Start**, then hover over the two hidden nodes: what has each learnt to tell apart?
""")

run = lesson.simulation(
    dataset="quadrants",
    hidden=[2],
    seed=1,
    epochs=400,
    speed=50,
    controls=["hidden", "rows", "training_share", "show_test"],
)

st.header("What is happening", anchor=False)
st.markdown(r"""
| X | Y | Upper Right | Lower Right | Lower Left | Upper Left |
|--|--|--|--|--|--|
| 0.8 | 0.9 | 1 | 0 | 0 | 0 |
| 0.7 | 0.2 | 0 | 1 | 0 | 0 |
| 0.1 | 0.4 | 0 | 0 | 1 | 0 |
| 0.3 | 0.6 | 0 | 0 | 0 | 1 |

There are 80 random points like these, none within 0.05 of a border: 40 to train on, and 40 to
test. This time the test rows are new to the network, so the test error shows whether it
**generalises**. A row counts as right when the right output is the highest.

Here two hidden nodes serve four **classes**, or kinds of point: one comes to ask "left or right?"
and the other "up or down?", though nobody told them to. Nodes are not tied to yes or no, however.
They hold any amount between, so two of them can keep more than four classes apart.
""")
lesson.claim(
    "After 400 epochs the training error is below 0.004, and the test error below 0.02.",
    error_below=0.004,
    test_error_below=0.02,
    usually=0.9,
)
lesson.words("class", "generalise", "test rows")

st.header("Try it", anchor=False)
lesson.prediction(
    run,
    "Train on only 8 points. How will the two errors compare after 400 epochs?",
    id="few-points",
    options=["Both low", "Training low, test high", "Both high"],
    outcome="Many borders fit 8 points, and most of them are wrong elsewhere.",
    setup={"training_share": 0.1},
    error_below=0.03,
    test_error_above=0.04,
)
lesson.question(
    "With one hidden node, why can the network not tell all four quadrants apart?",
    id="one-node",
    setup={"hidden": [1]},
    right="One node measures position along a single direction only",
    wrong={
        "Every one of the four outputs needs a hidden node of its own": "Two hidden nodes served "
        "four outputs.",
        "It has too few training rows": "Try 400 rows, and look at the hidden node's map.",
    },
    because="Points on the same stripe of its map look the same to every output.",
    attempts=2,
    later=0.5,
)
lesson.challenge(
    run,
    "Get the test error below 0.001 within 400 epochs.",
    id="low-test-error",
    setup={},
    test_error_below=0.001,
    within_epochs=400,
    hints=["The mistakes are near the borders. More rows pin the borders down."],
    solution={"rows": 600},
)

st.header("Where is the rule?", anchor=False)
st.markdown("""
You would say "upper right means that X and Y are both above a half". The network holds no such
sentence. Its knowledge is **numerical**, it was built **bottom-up** from examples, and it is
**implicit** in the weights. How symbols and rules like yours could arise from something like
this is still an open question. To read on:

- Rumelhart and McClelland (1986), *Parallel Distributed Processing*
- [Smolensky (1988)](https://doi.org/10.1017/S0140525X00052432)
- [Rougier and others (2005)](https://doi.org/10.1073/pnas.0502455102)
""")
lesson.written(
    "Does this network know what “upper right” means? Argue for or against.", id="meaning"
)
