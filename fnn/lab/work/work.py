"""All of one student's work: their name, answers and runs, and the way back from each change."""

import secrets
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import takewhile
from operator import eq

from fnn.core.checks import InputError
from fnn.data.sources import Table
from fnn.lab.exercises.kinds import Exercise
from fnn.lab.exercises.personal import seed_for
from fnn.lab.exercises.points import MOST_ATTEMPTS
from fnn.lab.runs.run import Run
from fnn.lab.runs.setups import penalty_for
from fnn.lab.saving import records
from fnn.lab.saving.records import MissingTableError, run_from, run_record
from fnn.lab.saving.schema import LONGEST_ANSWER, Answer, PageRecord, RunRecord, UndoStep
from fnn.lab.work import room
from fnn.lab.work.marks import Mark
from fnn.lab.work.page_work import PageWork, describe
from fnn.lab.work.undo import HISTORY_ROWS, UndoSteps, next_time

EVIDENCE_ROWS = 8  # of the history of an answer's run
UNDO_CELLS = 4_000_000  # of tables that only Undo still needs
FEW_LETTERS = 20  # deleting more of a written answer at once is a step to undo


class Work:
    def __init__(self) -> None:
        self.name = ""
        self.student_id = ""
        self.answers: dict[tuple[str, str], Answer] = {}  # by page and id
        self.pages: dict[str, PageWork] = {}
        self.waiting: dict[str, tuple[RunRecord, ...]] = {}  # by page: runs that lack their table
        self.tables: dict[str, Table] = {}  # by fingerprint
        self.undo_steps: dict[str, UndoSteps] = defaultdict(UndoSteps)  # by page
        self._evidence: dict[int, tuple[RunRecord, Run]] = {}

    # Runs and their tables

    def page(self, name: str, first_run: Run) -> PageWork:
        """A page's work, which is `first_run` if there is none yet."""
        if isinstance(table := first_run.origin.dataset, Table):
            self.tables.setdefault(table.fingerprint, table)
        if name not in self.pages:
            self.pages[name] = PageWork(name, first_run, self.undo_steps[name])
        return self.pages[name]

    def page_record(self, name: str, record_of: Callable[[Run], RunRecord]) -> PageRecord:
        waiting = self.waiting.get(name, ())
        if not (page := self.pages.get(name)):
            return PageRecord(waiting=waiting)
        return PageRecord(
            record_of(page.playback.run_to_save),
            record_of(page.pinned) if page.pinned else None,
            waiting,
            records.experiment_record(page.experiment) if page.experiment else None,
        )

    def run_or_wait(self, page: str, record: RunRecord | None) -> Run | None:
        """A run whose table is not here is set aside until it is."""
        if record is None:
            return None
        try:
            return run_from(record, self.tables)
        except MissingTableError:
            if record not in self.waiting.get(page, ()):
                self.waiting[page] = (*self.waiting.get(page, ()), record)
            return None

    def wake_waiting_runs(self, page: str) -> None:
        for record in self.waiting.pop(page, ()):
            with self.pages[page].explaining_refusal():
                if run := self.run_or_wait(page, record):
                    self.pages[page].open(run)

    def forget_unused_tables(self) -> None:
        runs = [
            run for page in self.pages.values() for run in (page.run, page.pinned, page.lessons_run)
        ]
        settings = [run.origin for run in runs if run]
        settings += [p.experiment.variants[0] for p in self.pages.values() if p.experiment]
        used = {each.dataset.fingerprint for each in settings if isinstance(each.dataset, Table)}
        used |= set(tables_needed(answer.run for answer in self.answers.values()))
        steps = {
            time: step
            for of_page in self.undo_steps.values()
            for time, step in (of_page.back | of_page.forward).items()
        }
        cells = 0
        for time in sorted(steps, reverse=True):
            for fingerprint in set(tables_needed(runs_in(steps[time]))) & self.tables.keys() - used:
                cells += self.tables[fingerprint].inputs.size
                used |= {fingerprint} if cells <= UNDO_CELLS else set()
        self.tables = {name: table for name, table in self.tables.items() if name in used}
        room.note(self, self.tables.values())

    def train_on(self, page: str, table: Table) -> None:
        """With the penalty that suits it, unless another has been chosen."""
        room.check(self, [table])
        before = self.pages[page].run.settings
        is_usual = isinstance(old := before.dataset, Table) and before.l2 == penalty_for(old)
        self.pages[page].change(dataset=table, l2=penalty_for(table) if is_usual else before.l2)
        if (l2 := self.pages[page].run.settings.l2) != before.l2:
            self.pages[page].playback.tell(
                f"Training starts again, with an L2 penalty of {l2:g} to suit this table."
            )
        self.tables[table.fingerprint] = table
        self.forget_unused_tables()

    # Answers

    def _place_of(self, page: str, exercise: Exercise) -> tuple[str, str]:
        """An answer given before the exercise had an id, or after it lost one, goes by its text."""
        if (page, exercise.id) not in self.answers:
            for (of_page, name), answer in self.answers.items():
                filed_by_text = exercise.text in (name, exercise.id)
                if of_page == page and answer.text == exercise.text and filed_by_text:
                    return page, name
        return page, exercise.id

    def mark(
        self, page: str, exercise: Exercise, run_of: Callable[[RunRecord], Run | None] | None = None
    ) -> Mark:
        """The one rule by which the page, the lesson list, My Work and the gradebook count."""
        answer = self.answers.get(self._place_of(page, exercise))
        if answer is None or answer.kind != exercise.kind:
            return Mark(exercise, None, False)
        if answer.response in answer.options and not exercise.can_judge(answer.response):
            return Mark(exercise, answer, answer.done)
        run = (run_of or self.run_of)(answer.run) if answer.run else None
        is_done = exercise.for_student(self.student_id).is_done(answer.response, run)
        seed = answer.run.settings.get("seed") if exercise.personal and answer.run else None
        return Mark(exercise, answer, is_done, seed not in (None, seed_for(self.student_id)))

    def run_of(self, record: RunRecord) -> Run | None:
        if id(record) not in self._evidence:
            try:
                self._evidence[id(record)] = record, run_from(record, self.tables)
            except MissingTableError:
                return None
        return self._evidence[id(record)][1]

    def left_over(self, page: str, exercises: Sequence[Exercise]) -> list[Answer]:
        """A page's answers to exercises that it no longer has."""
        kinds = {self._place_of(page, exercise): exercise.kind for exercise in exercises}
        return [
            answer
            for place, answer in self.answers.items()
            if place[0] == page and kinds.get(place) != answer.kind
        ]

    def answer(
        self,
        page: str,
        exercise: Exercise,
        response: str,
        run: Run | None = None,
        options: Sequence[str] = (),
    ) -> None:
        response = response[:LONGEST_ANSWER].encode(errors="replace").decode()
        done = exercise.for_student(self.student_id).is_done(response, run)
        evidence = None
        if run and done:
            evidence = run_record(run.forgetting_after(run.epoch), EVIDENCE_ROWS)
        so_far = self.mark(page, exercise)
        attempts = () if so_far.needs_doing_again else so_far.attempts
        attempts = tuple(filter(exercise.is_attempt, dict.fromkeys([*attempts, response])))
        answer = Answer(
            *(exercise.kind, exercise.text, response, done, evidence, tuple(options)),
            attempts=attempts[:MOST_ATTEMPTS],
            stamp=(so_far.answer and so_far.answer.stamp) or secrets.token_hex(8),
        )
        before = self.answers.pop(self._place_of(page, exercise), None)
        self.answers[page, exercise.id] = answer
        if before and _loses_something(before, answer):
            self._remember_answer(page, exercise.id, before)

    def take_answer(self, page: str, id: str, answer: Answer) -> None:
        """From another tab, which may never have seen the one that it replaces."""
        before, self.answers[page, id] = self.answers.get((page, id)), answer
        is_remembered = any(
            (page, id, before) in step.answers for step in self.undo_steps[page].back.values()
        )
        if before and not is_remembered and _writes_over(before, answer):
            self._remember_answer(page, id, before)
            if page in self.pages:
                self.pages[page].playback.tell("Another tab changed an answer. Undo restores it.")

    def _remember_answer(self, page: str, id: str, answer: Answer) -> None:
        what = f"your answer “{answer.response or answer.text:.40}”"
        self.undo_steps[page].remember(UndoStep(what, answers=[(page, id, answer)]))

    # Undo

    def replace(self, where: str, step: UndoStep) -> None:
        """Put in all that `step` holds, as one change that Undo on the page `where` takes back."""
        self.undo_steps[where].remember(self._exchange(where, step))

    def undo(self, page: str) -> None:
        self._retrace(page, self.undo_steps[page].back, self.undo_steps[page].forward)

    def redo(self, page: str) -> None:
        self._retrace(page, self.undo_steps[page].forward, self.undo_steps[page].back)

    def _retrace(self, page: str, source: dict[int, UndoStep], sink: dict[int, UndoStep]) -> None:
        if not source:
            return
        step = source.pop(max(source))
        try:
            sink[next_time(sink)] = self._exchange(page, step)
            notice = f"Brought back {step.what}."
        except InputError as error:
            notice = f"The copy of {step.what} is damaged. {error}"
        if page in self.pages:
            self.pages[page].playback.tell(notice)

    def _exchange(self, where: str, step: UndoStep) -> UndoStep:
        """Returns what `step` replaced. A page other than `where` can undo its part by itself."""
        what = "your earlier work"
        runs: dict[str, RunRecord | None] = {}
        pinned: dict[str, RunRecord | None] = {}
        new_runs = {page: self.run_or_wait(page, r) for page, r in step.runs.items()}
        new_pins = {page: self.run_or_wait(page, r) for page, r in step.pinned.items()}
        for name, run in new_runs.items():
            if not (page := self.pages.get(name)):
                runs[name] = None
                if run:
                    self.page(name, run)
                continue
            page.playback.stop()
            runs[name] = run_record(page.run, HISTORY_ROWS)
            what = describe(page.run) if name == where else what
            if run:
                page.open(run, remember=name != where and not page.is_untouched)
            elif step.runs[name] is None:
                if not page.is_untouched:
                    self.undo_steps[name].remember(UndoStep(describe(page.run), {name: runs[name]}))
                del self.pages[name]
        for name, run in new_pins.items():
            page = self.pages.get(name) or (self.page(name, run) if run else None)
            if page:
                pinned[name] = run_record(page.pinned, HISTORY_ROWS) if page.pinned else None
                page.pin(run, remember=False)
        answers = [(p, name, self.answers.pop((p, name), None)) for p, name, _ in step.answers]
        self.answers |= {(page, name): answer for page, name, answer in step.answers if answer}
        old_name = None if step.name is None else self.name
        self.name = self.name if step.name is None else step.name
        old_id = None if step.student_id is None else self.student_id
        self.student_id = self.student_id if step.student_id is None else step.student_id
        return UndoStep(what, runs, pinned, answers, old_name, old_id)


def _loses_something(before: Answer, after: Answer) -> bool:
    """Typing on is no step to undo, or every few letters would be one."""
    deleted = len(before.response) - len(after.response)
    return before.kind != after.kind or (before.done and not after.done) or deleted > FEW_LETTERS


def _writes_over(before: Answer, after: Answer) -> bool:
    kept = sum(takewhile(bool, map(eq, before.response, after.response)))
    lost = len(before.response) - kept
    return before.kind == "written" and (lost > FEW_LETTERS or lost > kept)


def runs_in(holder: UndoStep | PageRecord) -> list[RunRecord | None]:
    if isinstance(holder, PageRecord):
        return [holder.run, holder.pinned, *holder.waiting]
    answers = [answer.run for _, _, answer in holder.answers if answer]
    return [*holder.runs.values(), *holder.pinned.values(), *answers]


def tables_needed(runs: Iterable[RunRecord | None]) -> Iterator[str]:
    return (table.table for run in runs if run and (table := records.table_of(run)))
