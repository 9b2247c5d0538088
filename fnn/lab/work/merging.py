"""Bringing a page's stored runs into the work, so that neither they nor its own are lost."""

import msgspec

from fnn.lab.runs.run import MAX_REPLAY_SECONDS
from fnn.lab.saving import records
from fnn.lab.saving.schema import PageRecord, RunRecord, UndoStep
from fnn.lab.settings import MAX_EPOCHS, SETTINGS, Effect
from fnn.lab.work.undo import HISTORY_ROWS
from fnn.lab.work.work import Work


def adopt(work: Work, name: str, record: PageRecord, own_time: int) -> None:
    """`record` takes the place of the page's own runs, which last changed at `own_time`."""
    page, own = work.pages.get(name), None
    if page and not page.is_untouched:
        page.playback.stop()
        own = records.run_record(page.run, HISTORY_ROWS)
    work.waiting.pop(name, None)
    run, pinned = work.run_or_wait(name, record.run), work.run_or_wait(name, record.pinned)
    if page:
        page.open(run or page.lessons_run, remember=False)
    elif first := run or pinned:
        page = work.page(name, first)
    if page:
        page.pin(pinned, remember=False)
    add_extras(work, name, record)
    set_aside(work, name, own, own_time, "this tab's earlier run")


def add_extras(work: Work, name: str, record: PageRecord) -> None:
    """The parts of a page's record that replace nothing that would be missed."""
    known = work.waiting.get(name, ())
    if waiting := (*known, *(run for run in record.waiting if run not in known)):
        work.waiting[name] = waiting
    if record.experiment and (page := work.pages.get(name)):
        with page.explaining_refusal():
            page.set_experiment(records.experiment_from(record.experiment, work.tables))


def set_aside(work: Work, name: str, run: RunRecord | None, time: int, what: str) -> None:
    """Of two runs for one page, the one that gives way can be had with Undo."""
    if run is None:
        return
    steps, page = work.undo_steps[name], work.pages.get(name)
    kept = [step.runs.get(name) for step in (steps.back | steps.forward).values()]
    kept += [records.run_record(page.run, 1)] if page else []
    if not any(other and _leads_to(run, other) for other in kept):
        steps.insert(UndoStep(f"{what}, at epoch {run.epoch:,}", {name: run}), time)


def play_on(work: Work, name: str, epoch: int) -> None:
    """The page was playing when it was last seen, and had got to `epoch`."""
    page = work.pages.get(name)
    if not page or page.playback.play or not page.run.epoch < epoch <= MAX_EPOCHS:
        return
    if (epoch - page.run.epoch) * page.run.epoch_seconds <= MAX_REPLAY_SECONDS:
        page.open(page.run.at(epoch), remember=False)


def _leads_to(earlier: RunRecord, later: RunRecord) -> bool:
    """Whether rewinding `later` would give `earlier`."""
    plain = msgspec.json.encode  # so that a list and a tuple are alike
    ignored = {name: None for name, setting in SETTINGS.items() if setting.effect is Effect.VIEW}
    return (
        earlier.epoch <= later.epoch
        and plain(earlier.settings | ignored) == plain(later.settings | ignored)
        and plain(earlier.changes) == plain([c for c in later.changes if c[0] <= earlier.epoch])
    )
