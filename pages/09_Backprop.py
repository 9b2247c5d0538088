import streamlit as st

from fnn.ui import lesson

lesson.start("Backprop, step by step")
st.markdown("""
Here is one step of learning XOR, with every number shown. Press **Next** to follow a row forward
through the network and its error back again. Then **Train 1 step**, and see the weights change.
""")

# A step sums the four rows at rate 1, which is their mean at rate 4.
lesson.setup(
    dataset="xor_bias_unit",
    hidden=[2],
    bias="output",
    start_weights="unit",
    batch_size=4,
    learning_rate=4,
    seed=3,
    epochs=1000,
)
run = lesson.walk_through(
    [
        lesson.example(
            "XOR with a bias unit",
            "Node 2 is always 1, so its links act as the biases of nodes 3 and 4.",
        ),
        lesson.example(
            "Mazur",
            "From Matt Mazur, *A Step by Step Backpropagation Example* (2015). He leaves the "
            "biases alone and we train them, so only the first step matches. He takes output − "
            "target, so his errors have the opposite sign.",
            decimals=9,
            dataset="mazur",
            learning_rate=0.5,
            bias="all",
            batch_size=1,
        ),
        lesson.example(
            "Han and Kamber",
            "From Han and Kamber, *Data Mining: Concepts and Techniques*. Their Err is our delta.",
            dataset="han_kamber",
            learning_rate=0.9,
            bias="all",
            batch_size=1,
        ),
    ]
)

st.header("The whole method", anchor=False)
st.markdown(r"""
One row's error is its target minus its output, with its sign. **Backprop** finds how much each
weight is to blame for it: the gradient. **Gradient descent** then takes the step.

Forward, each node takes $a = \text{sigmoid}(\sum w \cdot a_\text{before})$. Backward, each gets
a correction, its **delta** $\delta$, where $a(1 - a)$ is the sigmoid's slope:

$$
\delta_\text{output} = (\text{target} - a) \cdot a(1 - a)
$$

$$
\delta_\text{hidden} = \Big(\sum w \cdot \delta_\text{after}\Big) \cdot a(1 - a)
$$

**Why these formulas?** A weight moves a total, the total moves an activation, and that moves the
error. The **chain rule** says to multiply those three effects: the activation at the weight's
start, the slope, and the error. A hidden node acts through every link out of it, so those add up.

Each weight then changes by $\text{rate} \cdot a_\text{start} \cdot \delta_\text{end}$. In the
XOR example a step adds up these changes over all four rows, at a rate of 1.

**Why a bias helps the output.** The output draws a line between the hidden activations. Without
a bias, that line must pass through the point where both are 0, and the hidden nodes have to
contort themselves to suit it. Switch **Bias into the output** off, in the sidebar, and see.

| Random starts with all four rows right after | 1,000 steps | 20,000 steps |
|--|--|--|
| without that bias | about 13% | about 48% |
| with it | about 75% | about 82% |
""")
with st.expander("The code that does it: this app runs exactly these lines"):
    st.markdown("""
- `def` names some lines, so that others can call on them. `+=` means "add to", and `len` counts.
- `for node in range(3)` repeats the indented lines for node 0, 1 and 2. `range(3, 0, -1)` counts
  down: 3, 2, 1.
- `shape` holds the layers' sizes, `signals` each node's activation and delta, and `batch` the rows.
  `weight[layer, source, node]` is the weight from `source`, in the layer before, to `node`.
- A step is `learn` and then `descend`. `learn` has `update` gather each row's **pushes** in a blank
  copy of the weights. `descend` then adds them to the real weights, times the learning rate.

Here `activate` is the sigmoid. Skip `list_senders`, the `else` of `update`, and lines that name
softmax, `SQUARED` or `rare_weight`: they serve larger networks and other lessons.
""")
    lesson.source_code()
lesson.words("backprop", "delta", "chain rule", "gradient")

st.header("Try it", anchor=False)
lesson.number(
    run,
    "In the XOR example, work out node 5's delta for the row (1, 0, 1), to four decimals.",
    id="output-delta",
    measure=lambda run: (1 - (a := run.predict([[1, 0, 1]])[0, 0])) * a * (1 - a),
    tolerance=0.0005,
    hint="Multiply the row's error by the sigmoid's slope at the output.",
)
lesson.question(
    "For the row (0, 1, 1), why is there no push on the links out of node 0?",
    id="no-push",
    right="Its activation is 0, so those weights played no part in the answer",
    wrong={
        "That row has no error": "The table shows that it has.",
        "Links out of an input never change, because an input has no delta of its own": "Look at "
        "the last phase: they do.",
    },
    because="A push is activation × delta.",
    attempts=2,
    later=0.5,
)
lesson.prediction(
    run,
    "From these same weights, but with no bias into the output, will 1,000 steps learn XOR?",
    id="no-output-bias",
    options=["Yes, just as well", "No, at least one row will be wrong"],
    outcome="With the bias, the same start gets all four rows right.",
    setup={"bias": "none"},
    accuracy_below=1,
)
lesson.challenge(
    run,
    "Get all four rows right, with an error below 0.01.",
    id="all-rows",
    setup={},
    accuracy=1,
    error_below=0.01,
    hints=["Train 1,000 steps with the bias on. If it sticks, Reset."],
    solution={},
)
