import streamlit as st

from fnn.ui import lesson

lesson.start("AND")
st.markdown("""
The output should be on only when **both** inputs are on. Press **Start** and watch the error
fall, the two links turn orange, and the map close in on the top right corner.
""")

run = lesson.simulation(dataset="and", seed=1, epochs=20, speed=3, controls=["learning_rate"])

st.header("What is happening", anchor=False)
st.markdown(r"""
With no hidden layer, the whole network is one sum:

$$
\text{output} = \text{sigmoid}(b + w_A \cdot A + w_B \cdot B)
$$

The output is 0.5, grey on the map, wherever the sum is 0, and those places form a straight line.
Learning slides and turns that line until (1, 1) is alone on its orange side. The **learning
rate** sets how far each update moves it.

The **truth table** under the map lists every case. Its four rows are repeated to make 480, then
shuffled and split in half. So an epoch is 240 rows, with an update after each. The test rows
only repeat the training rows, which is why the two curves lie together.
""")
lesson.claim(
    "After 20 epochs the error is below 0.006, and every row is right.",
    error_below=0.006,
    accuracy=1,
    usually=1,
)
lesson.words("weight", "bias", "epoch", "learning rate")

st.header("Try it", anchor=False)
lesson.prediction(
    run,
    "Make the learning rate 0.01 in place of 0.5. Where will the error be after 20 epochs?",
    id="slow-rate",
    options=["Lower than before", "About the same", "Much higher"],
    outcome="Each nudge is 50 times smaller, so the line has not got there yet.",
    setup={"learning_rate": 0.01},
    error_above=0.05,
)
lesson.number(
    run,
    "Train for 20 epochs or more and stop. What is the output's bias?",
    id="output-bias",
    measure=lambda run: run.network.values[0],
    tolerance=0.1,
    hint="Hover over the stub at the output's corner, or open Numbers under Look closer.",
    setup={},
    from_epoch=20,
)
lesson.question(
    "Both weights end up positive. Why does the bias have to be strongly negative?",
    id="negative-bias",
    right="So that one input alone cannot switch the output on",
    wrong={
        "So that the error falls faster in the first few epochs": "The learning rate sets the "
        "pace. Add up the total "
        "input for (1, 0).",
        "Because biases always end up negative": "It depends on the task. Add up the total "
        "input for (1, 0).",
    },
    because="The bias outweighs either weight, but not both together.",
    attempts=2,
    later=0.5,
)
lesson.challenge(
    run,
    "Get the error below 0.002 within 20 epochs. (What works on AND can wreck a harder task.)",
    id="low-error",
    setup={},
    error_below=0.002,
    within_epochs=20,
    hints=["Change one thing, then press **Same weights again** and **Run 20 epochs**."],
    solution={"learning_rate": 3},
)
lesson.link("Gradient_Descent", "When is a learning rate too high?")
