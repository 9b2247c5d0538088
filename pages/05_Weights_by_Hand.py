import streamlit as st

from fnn.ui import lesson

lesson.start("Weights by Hand")
st.markdown("""
Now **you** are the learning rule. Type weights, pressing Enter after each, until every row of
the table has a tick. Do AND, OR and NAND, and then XOR.
""")
XOR = {"dataset": "xor", "hidden": [2]}
with st.container(horizontal=True, gap="xsmall"):
    lesson.preset("AND")
    lesson.preset("OR", dataset="or")
    lesson.preset("NAND", dataset="nand")
    lesson.preset("XOR", **XOR)

run = lesson.simulation(
    dataset="and", start_weights="zero", epochs=20, controls=["weights", "off", "learning_rate"]
)

st.header("How to think about it", anchor=False)
st.markdown(r"""
A node is more on than off when its total input is above zero:

$$
b + w_A \cdot A + w_B \cdot B > 0
$$

Write that sum down for each of the four rows, and choose $w_A$, $w_B$ and $b$ so that it is
positive just where the target is 1. Doubling all three leaves the line where it is, and makes
its edge sharper and the error smaller.

Once you have the ticks, press **Start**: training goes on from your weights. In XOR, switch a
hidden node off, in the sidebar, to see which rows depended on it.
""")
lesson.words("weight", "bias", "parameter")

st.header("Try it", anchor=False)
lesson.challenge(
    run,
    "Make AND, with no training.",
    id="and",
    setup={},
    hints=["Give each input the same weight, and a bias that only both together overcome."],
    solution={"weights": [[[4], [4]]], "biases": [[-6]], "epochs": 0},
    accuracy=1,
    within_epochs=0,
)
lesson.challenge(
    run,
    "Make OR: on when at least one input is on.",
    id="or",
    setup={"dataset": "or"},
    hints=["Use your weights for AND, and change only the bias."],
    solution={"weights": [[[4], [4]]], "biases": [[-2]], "epochs": 0},
    accuracy=1,
    within_epochs=0,
)
lesson.challenge(
    run,
    "Make NAND: on unless both inputs are on.",
    id="nand",
    setup={"dataset": "nand"},
    hints=["It is the exact opposite of AND."],
    solution={"weights": [[[-4], [-4]]], "biases": [[6]], "epochs": 0},
    accuracy=1,
    within_epochs=0,
)
lesson.challenge(
    run,
    "Make XOR, with two hidden nodes.",
    id="xor",
    setup=XOR,
    hints=[
        "XOR is “at least one” and “not both”.",
        "Make one hidden node OR, the other NAND, and the output AND. Use large weights.",
    ],
    solution={
        "weights": [[[8, -8], [8, -8]], [[8], [8]]],
        "biases": [[-4, 12], [-12]],
        "epochs": 0,
    },
    accuracy=1,
    within_epochs=0,
)
lesson.number(
    run,
    "Set up a node with two weights of your own. Which bias would make its output exactly 0.5 "
    "for (1, 1)? Give two decimals.",
    id="own-bias",
    measure=lambda run: -run.network.weights[0].sum(),
    tolerance=0.02,
    hint="The output is 0.5 where the total input is 0.",
    setup={"start_weights": "lesson", "epochs": 0},
    personal=True,
    points=2,
)
lesson.written(
    "Switch each hidden node of your XOR off in turn. Which rows go wrong, and why?", id="nodes-off"
)
