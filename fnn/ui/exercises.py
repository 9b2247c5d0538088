"""Exercises on the page. How each is marked is in fnn.lab.exercises."""

import zlib
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager

import streamlit as st

from fnn.core.checks import check_choice, check_number
from fnn.lab import records
from fnn.lab.exercises import LONGEST_ANSWER, MEASURES, Answer, Exercise, Goal, Trial, read_number
from fnn.lab.names import percent
from fnn.lab.run import Run
from fnn.lab.settings import SPECS, Effect
from fnn.lab.setups import Setup, settings_of, staged
from fnn.ui import state
from fnn.ui.widgets import attempt, draw_attention, mirror
from fnn.views.text import error_text, plain

_HEADINGS = {
    "prediction": "Predict",
    "question": "Question",
    "number": "Read it off",
    "challenge": "Challenge",
    "written": "In your words",
}


def _set_up(page: str, setup: Setup) -> None:
    bench = state.work().benches[page]
    attempt(bench, lambda: bench.displace(staged(bench.defaults, setup)))
    draw_attention(".st-key-figure")


def preset(label: str, **setup: object) -> None:
    """A button that sets the figure up: the lesson's defaults, with these settings instead."""
    page = state.page()
    for name in setup:
        check_choice(name, "A setting", [*SPECS, "weights", "biases"])
    page.presets.append(setup)
    key = f"preset-{len(page.presets)}"
    st.button(
        label,
        key,
        "Sets the figure up for this, at epoch 0.",
        _set_up,
        (page.name, setup),
        size="small",
        icon=":material/tune:",
    )


def claim(text: str, *, setup: Setup | None = None, button: str = "", **conditions: float) -> None:
    """Show `text`, and have `fnn check` train `setup` to see that the conditions hold."""
    _register_trial(f"The claim “{text[:60]}”", setup or {}, conditions)
    with st.container(horizontal=bool(button), vertical_alignment="center"):
        if button:
            preset(button, **(setup or {}))
        st.markdown(text)


def _goal(setup: Setup, conditions: Mapping[str, float], keep: Sequence[str] = ()) -> Goal:
    settings = settings_of(
        state.bench().defaults, {k: v for k, v in setup.items() if k != "epochs"}
    )
    return Goal.of(conditions, settings, keep)


def _register_trial(what: str, setup: Setup, conditions: Mapping[str, float]) -> None:
    state.page().trials.append(Trial(what, state.bench().defaults, setup, _goal(setup, conditions)))


class _Card:
    """One exercise, and this student's answer to it."""

    def __init__(self, exercise: Exercise) -> None:
        page = state.page()
        if any(other.text == exercise.text for other in page.exercises):
            raise ValueError(f"Two exercises have the same text: {exercise.text[:60]!r}.")
        page.exercises.append(exercise)
        self.exercise, self.page = exercise, page.name
        self.key = f"{zlib.crc32(exercise.text.encode()):x}"

    @property
    def answer(self) -> Answer:
        return (
            state.work()
            .answers.get(self.page, {})
            .get(self.exercise.text, Answer(self.exercise.kind))
        )

    def record(self, response: str, run: Run | None = None) -> None:
        done = self.exercise.is_done(response, run)
        evidence = records.run_record(run, history_rows=8) if run and done else None
        answers = state.work().answers.setdefault(self.page, {})
        answers[self.exercise.text] = Answer(self.exercise.kind, response, done, evidence)

    def judge(self, run: Run, news: str) -> None:
        """Record the run as soon as it rests on what the exercise asks for."""
        if not self.answer.done and not state.bench().take and self.exercise.goal.is_met(run):
            self.record(self.answer.response, run)
            st.toast(news, icon=":material/check_circle:", duration=12)
            st.rerun()  # the lesson list above shows progress

    @contextmanager
    def shown(self, setup: Setup | None = None) -> Iterator[None]:
        with st.container(border=True, key=f"exercise-{self.key}"):
            heading = _HEADINGS[self.exercise.kind] + " ✓" * self.answer.done
            st.markdown(f"**{heading}** · {self.exercise.text}")
            if setup is not None:
                preset("Set up the figure", **setup)
            yield

    def results(self) -> str:
        epoch, scores = records.results_of(self.answer.run)
        training, test = map(error_text, scores[:2])
        said = f"at epoch {epoch:,} the training error was {training} and the test error {test}"
        classify = state.bench().run.problem.source.classify
        return said + f", with {percent(scores.test_accuracy)} of the test rows right" * classify


def question(
    text: str,
    *,
    right: str,
    wrong: Mapping[str, str],
    because: str = "",
    setup: Setup | None = None,
) -> None:
    """A choice between `right` and the keys of `wrong`, whose values say why not."""
    if not isinstance(wrong, Mapping) or not wrong or right in wrong:
        raise ValueError("wrong must be a dict of the other answers and the feedback for each.")
    card = _Card(Exercise("question", text, right=right))
    options = sorted([right, *wrong], key=lambda option: zlib.crc32((text + option).encode()))
    chosen = card.answer.response if card.answer.response in options else None
    with card.shown(setup):
        st.radio(
            text,
            options,
            label_visibility="collapsed",
            **mirror(f"choice-{card.key}", chosen, card.record, options, "index"),
        )
        if chosen == right:
            st.success(f"Right. {because}")
        elif chosen:
            st.warning(f"Not quite. {wrong[chosen]}")


def prediction(
    run: Run,
    text: str,
    *,
    options: Sequence[str],
    outcome: str = "",
    setup: Setup | None = None,
    **conditions: float,
) -> None:
    """Record a guess, set the figure up, and once it has run show the guess beside the result."""
    setup = setup or {}
    epochs = setup.get("epochs", state.bench().defaults.epochs)
    fixed = [name for name, spec in SPECS.items() if spec.effect is not Effect.VIEW]
    card = _Card(Exercise("prediction", text, goal=_goal(setup, {"from_epoch": epochs}, fixed)))
    _register_trial(f"The outcome of “{text[:60]}”", setup, conditions)

    trial = {**setup, "stop_epoch": epochs}

    def commit() -> None:
        card.record(st.session_state[f"guess-{card.key}"])
        _set_up(card.page, trial)
        st.toast(
            f"Prediction recorded. Now press **Start**: it stops at epoch {epochs:,}.", duration=8
        )

    if card.answer.response:
        card.judge(run, f"You predicted: **{plain(card.answer.response)}**. {outcome}")
    with card.shown():
        if not card.answer.response:
            guess = st.radio(
                text, options, index=None, key=f"guess-{card.key}", label_visibility="collapsed"
            )
            st.button(
                "Record my prediction",
                f"record-{card.key}",
                "It cannot be changed afterwards. This also sets the figure up.",
                commit,
                disabled=guess is None,
            )
            return
        st.markdown(f"You predicted: **{plain(card.answer.response)}**")
        if card.answer.done and card.answer.run:
            st.success(f"What happened: {card.results()}. {outcome}")
        else:
            st.markdown(f"Now test it: train to epoch {epochs:,} or beyond, and stop.")
            preset("Set up the figure", **trial)


def number(
    run: Run,
    text: str,
    *,
    measure: str | Callable[[Run], float],
    tolerance: float,
    hint: str = "",
    setup: Setup | None = None,
    **conditions: float,
) -> None:
    """A number that must be within `tolerance` of `measure`, taken on the student's own run."""
    measure = measure if callable(measure) else MEASURES[check_choice(measure, "measure", MEASURES)]
    tolerance = check_number(tolerance, "tolerance", 0)
    card = _Card(
        Exercise(
            "number",
            text,
            goal=_goal(setup or {}, conditions),
            measure=measure,
            tolerance=tolerance,
        )
    )
    bench = state.bench()

    def check(typed: str) -> None:
        bench.stop()
        card.record(typed, bench.run)

    def check_again() -> None:
        if not card.answer.done:
            check(card.answer.response)

    with card.shown(setup):
        answer = card.answer
        with st.container(horizontal=True, vertical_alignment="bottom"):
            field = mirror(f"number-{card.key}", answer.response, check)
            st.text_input(
                "Your number",
                max_chars=30,
                width=200,
                help="It is checked against your run as it stands now.",
                **field,
            )
            st.button("Check", f"check-{card.key}", on_click=check_again)
        unmet = [finding.text for finding in card.exercise.goal.findings(run) if not finding.met]
        if answer.done:
            st.success("That matches your run.")
        elif answer.response and read_number(answer.response) is None:
            st.warning(f"“{plain(answer.response)}” is not a number like 0.25 or 1200.")
        elif answer.response and unmet:
            st.warning(f"First the run needs: {plain('; '.join(unmet))}.")
        elif answer.response:
            st.warning(f"That is not within {tolerance:g} of your run's value. {hint}")


def challenge(
    run: Run,
    text: str,
    *,
    hints: Sequence[str] = (),
    setup: Setup | None = None,
    keep: Sequence[str] = (),
    solution: Setup | None = None,
    **conditions: float,
) -> None:
    """Judged whenever the run is at rest. `keep` names settings that must stay as in `setup`."""
    if not conditions:
        raise ValueError("A challenge needs a condition, such as error_below=0.01.")
    card = _Card(Exercise("challenge", text, goal=_goal(setup or {}, conditions, keep)))
    if solution is not None:
        solved = {**(setup or {}), **solution}
        trial = Trial(
            f"The solution to “{text[:60]}”", state.bench().defaults, solved, card.exercise.goal
        )
        state.page().trials.append(trial)
    card.judge(run, f"Challenge met: {text}")
    with card.shown(setup):
        if card.answer.done and card.answer.run:
            st.success(f"Met: {card.results()}.")
        else:
            findings = card.exercise.goal.findings(run)
            st.markdown(
                "When stopped, it needs: "
                + " · ".join(f"{'✓' if met else '○'} {plain(words)}" for met, words in findings)
            )
        for count, hint in enumerate([hints] if isinstance(hints, str) else hints, start=1):
            st.expander(f"Hint {count}", type="compact").markdown(hint)


def written(text: str, *, setup: Setup | None = None) -> None:
    """A few sentences for the instructor to read."""
    card = _Card(Exercise("written", text))
    with card.shown(setup):
        field = mirror(f"written-{card.key}", card.answer.response, card.record)
        st.text_area(
            text,
            max_chars=LONGEST_ANSWER,
            label_visibility="collapsed",
            placeholder="It is saved as you type.",
            **field,
        )
