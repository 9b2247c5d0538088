import streamlit as st

from fnn.ui import lesson

lesson.start("How a neural network learns")
st.markdown("""
Nobody writes the rules for a neural network. It is shown examples, gets them wrong, and is
nudged until it gets them right. This one is learning to tell two spirals apart.
""")
picture = st.container()
lesson.link("AND", "Train one yourself, in the first lesson")

st.header("The course", anchor=False)
lesson.contents()

st.header("A network is a few sums", anchor=False)
st.markdown("""
A network is made of **nodes**, set out in **layers**: inputs on the left, outputs on the right,
and **hidden** nodes between. Each node holds one number, its **activation**. Each **link** has a
**weight**, which says how strongly one node pushes the next up or down, and each node after the
inputs has a **bias**, the push that it gets whatever the inputs are. **Move the inputs** and
follow the sums.
""")
lesson.tiny_network()
st.markdown(r"""
An input just holds its number. Every other node does two things. It adds its bias $b$ to each
weight $w_i$ times the activation $a_i$ at the start of that link. Then the **sigmoid** squeezes
this **total input** to between 0 and 1:

$$
\text{total} = b + \sum_i w_i\, a_i
$$

$$
\text{activation} = \frac{1}{1 + e^{-\text{total}}}
$$

Here $\sum$ means "add up", $e$ is about 2.718, and exp(x) is another way to write $e^x$.

The list of inputs, such as $(1, 0.25)$, is a vector called the **stimulus**. Working through
the layers from left to right is **forward propagation**. The vector of outputs that results is
the **response**.
""")

st.header("Learning is changing the weights", anchor=False)
st.markdown(r"""
In **supervised learning** each stimulus comes with a **desired response**, or **target**. The
weights start at random, so the response starts out wrong. **Backprop** passes the difference
back through the network, to find which way each weight should have been. **Gradient descent** then
moves each weight a little that way.

The examples are split in two. The network learns from the **training rows**, and one pass
through them is an **epoch**. The **test rows** are held back, to see how it does on examples
that it has not learnt from. After each epoch we measure the **error** on both, over $N$ rows
and $K$ outputs:

$$
\text{error} = \frac{1}{N K} \sum_{\text{rows}} \; \sum_{\text{outputs}}
(\text{target} - \text{output})^2
$$

If both errors fall, the network is learning. If the training error falls while the test error
rises, it is memorising its examples and missing the rule.
""")

st.header("Reading the figure", anchor=False)
st.markdown("""
- **Links** are solid orange when positive and dashed blue when negative; thicker is stronger.
  The stub at a node's corner is its bias. Hover over either, or tap it, for its value.
- **Each node holds a minimap** of its activation for every pair of inputs, from blue (0)
  through grey (0.5) to orange (1).
- **The map** is one node's minimap, enlarged, with the training rows on top. Hover over a node
  to see its map, and click to keep it.
- **A data point** that you hover over or click shows every node's activation for that stimulus.
  Click the empty map to get the minimaps back.
- **The curves** are the training and test error after each epoch. Click them to rewind.

**Start** trains until you press **Stop**, **Step** trains one epoch, and **Reset** draws new
weights and data. **Undo** brings back whatever was replaced. Settings are in the sidebar (on a
phone, behind » at the top), and **Present** fills the screen with the figure.
The top of each page says where your work is kept.
""")

with picture:  # last, so that a server that has just woken shows the rest of the page first
    lesson.showreel(
        dataset="spiral",
        scale=True,
        hidden=[6, 6],
        activation="tanh",
        start_weights="xavier",
        optimiser="adam",
        learning_rate=0.01,
        batch_size=10,
        training_share=0.7,
        seed=7,
        epochs=300,
    )
