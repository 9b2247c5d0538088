import streamlit as st

from fnn.ui import lesson

lesson.start("Perceptron")
st.markdown("""
One node looks at one point at a time. Press **Step** a few times. If the ringed point is on the
correct side of the line, nothing changes. If it is on the wrong side, the line jumps.
""")
XOR = {"dataset": "xor", "rows": 48, "scale": False}
with st.container(horizontal=True, gap="xsmall"):
    lesson.preset("Two sides of a line")
    lesson.preset("XOR", **XOR)

run = lesson.simulation(
    dataset="two_sides",
    rows=32,
    scale=True,
    output_activation="step",
    start_weights="unit",
    learning_rate=0.3,
    by_step=True,
    seed=7,
    epochs=60,
    speed=3,
    controls=["learning_rate", "points"],
)

st.header("What is happening", anchor=False)
st.markdown(r"""
This node has no sigmoid. Its activation is a **step**: 1 if its total input is above zero, and 0
if it is below. Frank Rosenblatt's rule for it (1958) has three cases:

| The output is | Then each weight |
|--|--|
| right | stays as it is |
| 0, but should be 1 | grows by rate × its input |
| 1, but should be 0 | shrinks by rate × its input |

The bias counts as a weight whose input is always 1. Here the error is simply the share of the
rows that are wrong. (XOR's four points are repeated to make 48 rows, and then split at random.)

Classes that one straight line can divide are **linearly separable**. For those, the rule is sure
to stop for good, once no training point is wrong. It stops at the first such line that it finds,
which need not be the best one: a test point can still be wrong.
""")
lesson.claim("After 60 steps, no training point is wrong.", error_below=1e-9, usually=0.9)
lesson.claim(
    "On XOR no line will do, so it jumps for ever. Marvin Minsky and Seymour Papert's book on "
    "such limits (1969) helped to turn research away from networks for years.",
    setup=XOR | {"epochs": 1000},
    error_above=0.1,
    usually=1,
)
st.markdown("""
**Is it a neuron?** That is where the idea came from. A nerve cell gathers signals through
connections of differing strength, and fires if they pass a threshold; Warren McCulloch and Walter
Pitts made a sum of that in 1943. The likeness ends there. Real cells signal with timed spikes and
many chemicals, and nobody hands them a target.

**Why not add a hidden layer of steps?** A step is flat on both sides. Nudge a weight into a hidden
step, and nothing changes, so nothing says which way was better. The sigmoid is a step with a
**slope** to follow, and that is what backprop needs.
""")
lesson.words("neuron", "step", "linearly separable", "slope")

st.header("Try it", anchor=False)
lesson.prediction(
    run,
    "On XOR, what will the line be doing after 200 steps?",
    id="xor",
    options=["Resting, with every row right", "Resting, with one row wrong", "Still jumping"],
    outcome="Some row is always wrong, and every wrong row moves the line.",
    setup=XOR | {"epochs": 200, "speed": 20},
    error_above=0.1,
)
lesson.question(
    "The output is 0, the target is 1, and one input is negative. What happens to its weight?",
    id="negative-input",
    right="It falls",
    wrong={
        "It rises, as the output was too low": "It grows by rate × input. What sign has that?",
        "It stays, as the rule ignores it": "Only an input of 0 leaves its weight alone.",
    },
    because="A lower weight on a negative input raises the total.",
    attempts=2,
    later=0.5,
)
lesson.challenge(
    run,
    "Add or erase points so that the perceptron still has one wrong after 1,000 steps.",
    id="not-separable",
    setup={},
    keep=["learning_rate", "output_activation"],
    from_epoch=1000,
    error_above=0,
    hints=["Where must a square lie, so that no line can put it with the other squares?"],
    solution={"added": [(0, -2, 0)], "epochs": 1000},
)
lesson.written("Why can the perceptron rule not train a hidden layer?", id="hidden-layer")
