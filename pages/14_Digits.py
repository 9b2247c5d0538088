import streamlit as st

from fnn.ui import lesson

lesson.start("Digits")
st.markdown("""
Press **Start**, and the network learns from 4,000 handwritten digits. Watch its weights turn into
pictures. Then **draw a digit** on the pad, and see whether it can read yours.
""")
with st.container(horizontal=True, gap="xsmall"):
    lesson.preset("16 hidden nodes")
    lesson.preset("No hidden layer", hidden=[])

run = lesson.simulation(
    dataset="digits",
    hidden=[16],
    seed=3,
    epochs=20,
    stop_epoch=20,
    speed=2,
    views=["weight_pictures", "answer", "graph", "curves"],
    controls=["hidden", "learning_rate"],
)

st.header("What is happening", anchor=False)
st.markdown("""
Each picture is 14 × 14 **pixels**, and each pixel is one input: 0 for black, and 1 for white. So a
node of the first layer has 196 weights, which can be laid out as a picture too. With no hidden
layer, each output's picture becomes a **template** of its digit. Hidden nodes learn strokes and
blobs, which the outputs then combine.

There is an output for each digit. **Softmax** turns their totals into probabilities that add up
to 1, and the highest is the answer. It has no way to say "that is not a digit": try a letter.

Your drawing is prepared as the training pictures were. It is stretched to a standard size, centred
on its ink, and shrunk.
""")
lesson.claim(
    "After 20 epochs, about 91% of the 1,000 test digits are right.", accuracy=0.885, usually=1
)
lesson.claim("The templates alone get about 90%.", setup={"hidden": []}, accuracy=0.88, usually=1)
lesson.claim(
    "Now **shift** the picture. To you it is the same digit, but its ink lands on other weights. "
    "One pixel leaves about 65% right, and two leave under 30%.",
    setup={"shift": 2},
    shifted_accuracy_below=0.3,
    usually=1,
)
st.markdown("""
The network has learnt where ink usually is, and not what shapes are. A **convolutional** network
slides the same small set of weights over every part of the picture, so that a stroke counts
wherever it lies. That is why those are used for real pictures.
""")

st.header("Its mistakes", anchor=False)
lesson.mistakes()
st.caption(
    "Digits (CC BY-SA 3.0, reduced to 14 × 14): MNIST, by Yann LeCun and Corinna Cortes, from "
    "NIST's data."
)
lesson.words("softmax", "cross-entropy", "ReLU", "parameter", "convolution")

st.header("Try it", anchor=False)
lesson.prediction(
    run,
    "With just two hidden nodes, how many test digits will be right after 20 epochs?",
    id="two-nodes",
    options=["Two digits in ten, at most", "Around half or more", "As many as with 16"],
    outcome="A node holds an amount, and not just yes or no, so two can place many digits.",
    setup={"hidden": [2]},
    accuracy=0.45,
    accuracy_below=0.8,
)
lesson.number(
    run,
    "How many weights and biases has the network with 16 hidden nodes?",
    id="parameters",
    measure=lambda run: (196 + 1) * 16 + (16 + 1) * 10,
    tolerance=0,
    hint="Each node has a weight from every node of the layer before, and one bias.",
)
lesson.question(
    "Why does a shift of two pixels do so much harm?",
    id="shift",
    right="Each weight belongs to one place",
    wrong={
        "Part of the digit falls off the edge": "Look beside the pad: it is all still there.",
        "The network has too few hidden nodes": "Try 32. It has never seen a digit there.",
    },
    attempts=2,
    later=0.5,
)
lesson.written(
    "Open three mistakes. Would you have made them? What may have misled the network?",
    id="mistakes",
)
