"""Which run a page opens on: the lesson's own, a saved one or a link's."""

from dataclasses import dataclass, field

import streamlit as st

from fnn.data.sources import Table
from fnn.lab import links, records
from fnn.lab.bench import Bench
from fnn.lab.setups import Setup, lesson_defaults, staged
from fnn.ui import keeper, server, state
from fnn.views.text import plain


@dataclass
class Visit:
    """One stay on one page."""

    page: str
    link: dict[str, str] = field(default_factory=dict)  # that it was opened with
    addresses: list[dict[str, str]] = field(default_factory=list)  # that have been dealt with
    complaints: list[str] = field(default_factory=list)
    edition: str = ""  # of the run that the complaints are about


def arrive(page: str) -> Visit:
    """Leaving a page stops its run."""
    visit = state.kept("visit", Visit(page))
    if visit.page != page:
        if left := state.work().benches.get(visit.page):
            left.stop()
        st.session_state.pop("attention", None)
        visit = st.session_state["visit"] = Visit(page)
    return visit


def open_bench(setup: Setup) -> Bench:
    page, work = state.page(), state.work()
    visit, defaults = arrive(page.name), lesson_defaults(setup)
    server.wait_for_core()
    if isinstance(defaults.dataset, Table):
        work.tables[defaults.dataset.fingerprint] = defaults.dataset
    if page.name not in work.benches:
        work.benches[page.name] = Bench(defaults, staged(defaults, setup))
    bench = work.benches[page.name]
    if bench.defaults != defaults:  # the instructor has edited the page
        bench.defaults, bench.lessons_run = defaults, staged(defaults, setup)
        bench.displace(bench.lessons_run)
    page.is_set_up = True

    address = {name: value for name, value in st.query_params.items() if name in links.PARAMETERS}
    # A rerun can carry an address that has since been rewritten, which is no new link.
    if address and address not in visit.addresses:
        visit.link = address
        visit.addresses.append(address)
        _follow(visit, bench)
    if _wake_saved_run(page.name, bench) and visit.link:
        if visit.link != links.settings_parameters(bench.run.settings, defaults):
            _follow(visit, bench)
        visit.link = {}
    bench.catch_up()

    wanted = links.settings_parameters(bench.run.settings, defaults)
    if wanted != address:
        visit.addresses = [*visit.addresses[-20:], wanted]
        others = {name: value for name, value in st.query_params.items() if name not in address}
        st.query_params.from_dict(others | wanted)
    _report(visit, bench)
    return bench


def _follow(visit: Visit, bench: Bench) -> None:
    run, epoch, visit.complaints = links.open_link(visit.link, bench.defaults)
    bench.displace(run, epoch)
    visit.edition = bench.edition


def _wake_saved_run(page: str, bench: Bench) -> bool:
    work = state.work()
    for key in [key for key in work.waiting if key.partition("/")[0] == page]:
        try:
            runs = {
                role: records.read_run_record(saved, work.tables)
                for role, saved in work.waiting[key].items()
            }
        except records.MissingTableError as error:
            if key == page:  # set it aside, so that new work on this page is kept too
                work.waiting[f"{page}/{error.fingerprint}"] = work.waiting.pop(key)
            continue
        del work.waiting[key]
        bench.pinned = runs.get("pinned")
        run = runs["run"]
        shown = keeper.keeper().shown.pop(page, run.epoch)
        bench.displace(run, shown if shown > run.epoch else None)
        return True
    return False


def _report(visit: Visit, bench: Bench) -> None:
    with st.container(key="reports"):
        if visit.complaints and visit.edition == bench.edition:
            reasons = " ".join(map(plain, visit.complaints[:5]))
            st.warning(f"Part of the link was wrong, so the lesson's own value is used. {reasons}")
        for key, saved in state.work().waiting.items():
            if key.startswith(f"{visit.page}/"):
                tables = [
                    table["name"] for run in saved.values() if (table := records.table_of(run))
                ]
                st.info(
                    f"A saved run is waiting for **{plain(tables[0])}**. "
                    "Upload that table again and choose the same columns."
                )
        if earlier := bench.displaced:
            with st.container(horizontal=True, vertical_alignment="center"):
                st.markdown(f"This replaced your run at epoch {earlier.epoch:,}.", width="content")
                st.button(
                    "Bring it back",
                    on_click=bench.open,
                    args=(earlier,),
                    size="small",
                    help="Returns to that run.",
                )
