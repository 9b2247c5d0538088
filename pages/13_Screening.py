import streamlit as st

from fnn.ui import lesson

lesson.start("Screening")
st.markdown("""
Only 8% of these fetal heart traces are pathologic (a sign of trouble), so "always no" is 92% right
and catches nobody. Press **Start**, and see how many it misses. Then move the **Threshold**.
""")
TWO = ["mean_heart_rate", "abnormal_short_term_pct"]
ALL_FIVE = {"dataset": lesson.table("heart_traces.csv", target="pathologic")}

run = lesson.simulation(
    dataset=lesson.table("heart_traces.csv", target="pathologic", inputs=TWO),
    training_share=0.6,
    validation_share=0.2,
    hidden=[4],
    loss="cross_entropy",
    seed=1,
    epochs=100,
    speed=10,
    views=["roc", "map", "confusion"],
    controls=["hidden", "rare_weight"],
)

st.header("What is happening", anchor=False)
st.markdown("""
The inputs are the baby's mean heart rate, and the share of the time in which it varies too little
or too much from beat to beat.

The output is a **probability** that the trace is pathologic, and the pale band on the map is where
it equals the **threshold**. Lower that, and more real cases are caught: **sensitivity** rises.
More healthy ones raise a false alarm too: **specificity** falls. The **ROC curve** shows that
trade for every threshold at once. The area under it, the **AUC**, is 0.5 for a coin and 1 for a
perfect test.

Which threshold is best is no question for the network. It depends on what a missed case costs,
and what a false alarm does.
""")
lesson.claim(
    "After 100 epochs it is about 96% right, with an AUC above 0.93. Yet at a threshold of 0.5 it "
    "catches fewer than 70% of the cases.",
    accuracy=0.945,
    auc=0.93,
    sensitivity_below=0.7,
    usually=0.95,
)
lesson.claim(
    "At 0.1 it catches about 88%, and still clears about 89% of the others.",
    setup={"threshold": 0.1},
    sensitivity=0.79,
    specificity=0.86,
    usually=0.9,
)
lesson.claim(
    "Better inputs move the whole curve: an AUC of about 0.98.",
    setup=ALL_FIVE,
    button="All five measures",
    auc=0.97,
    usually=0.95,
)
lesson.claim(
    "With no hidden layer this network is **logistic regression**. Its AUC is about 0.92.",
    setup={"hidden": []},
    button="No hidden layer",
    auc=0.88,
    usually=1,
)

st.header("The final report", anchor=False)
st.markdown("""
The ROC curve and its table show the **validation rows**, which are there for making choices: go by
those, and not by the test figures above them. Once you have chosen,
report the **test rows**, below. Had you chosen on those, they would flatter your choice.
""")
lesson.test_results()
st.caption(
    "The label is three obstetricians' reading of the trace, not how the baby fared. Traces from "
    "one recording can fall in different splits, which flatters the scores a little. **This is no "
    "clinical tool.** Data (CC BY 4.0, shortened): Campos and Bernardes (2000), *Cardiotocography*,"
    " UCI Machine Learning Repository, doi:10.24432/C51S4N."
)
lesson.words("sensitivity", "specificity", "predictive value", "prevalence", "validation rows")

st.header("Try it", anchor=False)
lesson.prediction(
    run,
    "Let each pathologic row count 10 times in training. What happens at a threshold of 0.5?",
    id="class-weight",
    options=["More are caught, with more false alarms", "More are caught, at no cost", "Nothing"],
    outcome="It is much like lowering the threshold. But the output is no longer a probability.",
    setup={"rare_weight": 10},
    sensitivity=0.75,
    accuracy_below=0.92,
)
lesson.challenge(
    run,
    "Choose a threshold that catches 85% of the validation cases, and clears 80% of the others.",
    id="choose",
    setup={},
    keep=["validation_share"],
    validation_sensitivity=0.85,
    validation_specificity=0.8,
    hints=["Train first. Which way must the dot move along the curve?"],
    solution={"threshold": 0.07},
)
lesson.question(
    "A test has 90% sensitivity and 90% specificity. One person in 1,000 is ill. Of those who test "
    "positive, how many are ill?",
    id="prevalence",
    right="About 1%",
    wrong={
        "About 90%": "Of 1,000 people, how many healthy ones test positive?",
        "About half": "That would be so if one in ten were ill. See the report's last table.",
    },
    because="One real case comes with about a hundred false alarms.",
    attempts=2,
    later=0.5,
)
lesson.written("Which threshold would you use here, and who bears its cost?", id="your-threshold")
