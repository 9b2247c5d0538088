"""Two servers behind nginx, under the configuration that docs/deploy.md shows."""

import math
import re
import secrets
import shutil
import socket
import subprocess
import tempfile
import time
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from urllib.request import HTTPCookieProcessor, ProxyHandler, Request, build_opener

from playwright.sync_api import Page
from playwright.sync_api import TimeoutError as BrowserTimeout

from benchmarks import browsing, workloads
from benchmarks.browsing import follow, timed, timed_press, timed_upload
from benchmarks.report import Options, Row, Rows, check
from tests.support.harness import ROOT, Server, epoch, free_port, settle

NGINX = shutil.which("nginx") or "/usr/sbin/nginx"
ANSWER = "No straight line separates the two classes"
SESSION = "document.querySelector('.st-key-unseen-storage [data-fnn-letter]')?.letter.message"
PATIENCE = 10  # seconds
EPOCHS_BETWEEN_NOTES = 5  # a playing tab notes its epoch twice a second

# What a system's own nginx.conf would supply, with every file kept in one folder.
SURROUNDINGS = """
daemon off; master_process off; pid nginx.pid; events {}
http {
    client_body_temp_path temp; proxy_temp_path temp; fastcgi_temp_path temp;
    uwsgi_temp_path temp; scgi_temp_path temp;
    log_format routes '$upstream_addr|$http_user_agent'; access_log routes.log routes;
    include fnn.conf;
}
"""


def _documented(port: int, replicas: Sequence[Server]) -> str:
    """The documented configuration, with nothing changed but its ports."""
    page = (ROOT / "docs" / "deploy.md").read_text(encoding="utf-8")
    (config,) = re.findall(r"```nginx\n(.*?)```", page, re.DOTALL)
    changes = {"listen 80;": f"listen 127.0.0.1:{port};"}
    changes |= {f":{8501 + n};": f":{replica.port};" for n, replica in enumerate(replicas)}
    for old, new in changes.items():
        if config.count(old) != 1:
            raise ValueError(f"The configuration in docs/deploy.md must have {old!r} once.")
        config = config.replace(old, new)
    return config


@contextmanager
def _nginx(folder: Path, replicas: Sequence[Server]) -> Iterator[str]:
    port = free_port()
    (folder / "nginx.conf").write_text(SURROUNDINGS)
    (folder / "fnn.conf").write_text(_documented(port, replicas))
    with subprocess.Popen([NGINX, "-p", folder, "-c", "nginx.conf", "-e", "error.log"]) as process:
        try:
            for _ in range(100):
                with suppress(OSError), socket.create_connection(("127.0.0.1", port)):
                    break
                time.sleep(0.1)
            else:
                raise RuntimeError(f"nginx did not start. {(folder / 'error.log').read_text()}")
            yield f"http://127.0.0.1:{port}"
        finally:
            process.terminate()


def _routes(folder: Path, agent: str) -> dict[str, set[int]]:
    """The ports that served each visitor whose user agent holds this word."""
    routes = defaultdict(set)
    for line in (folder / "routes.log").read_text().splitlines():
        address, _, visitor = line.partition("|")
        if agent in visitor:
            routes[visitor].add(int(address.rpartition(":")[2]))
    return routes


def _spread(url: str, folder: Path, size: int) -> Rows:
    for student in range(size):
        opener = build_opener(ProxyHandler({}), HTTPCookieProcessor())
        for path in ("/", "/_stcore/health", "/_stcore/host-config", "/XOR"):
            opener.open(Request(url + path, headers={"User-Agent": f"student {student}"})).close()
    routes = _routes(folder, "student").values()
    yield Row(
        "students served by more than one replica", sum(len(r) > 1 for r in routes), at_most=0
    )
    loads = sorted(Counter(min(ports) for ports in routes).values())
    note = f"{loads}, all from one address"
    yield Row(
        "share of the class on the busier replica", 100 * loads[-1] / size, "%", None, 75, note
    )


def _readout(page: Page) -> list[str]:
    return page.locator(".fnn-value").all_inner_texts()


def _is_restored(page: Page, session: str) -> bool:
    try:
        page.wait_for_function(
            f"old => {SESSION}?.session !== old && {SESSION}?.heard",
            arg=session,
            timeout=1000 * PATIENCE,
        )
    except BrowserTimeout:
        return False
    return True


def _lose_a_replica(page: Page, folder: Path, replicas: Sequence[Server], playing: bool) -> Rows:
    first = workloads.table("first")
    yield Row("upload through the proxy", timed_upload(page, first), "s")
    timed(page, partial(follow, page, "XOR"))
    page.get_by_text(ANSWER).click()
    settle(page)
    timed_press(page, "Check my answer")
    timed_press(page, "Start")
    browsing.watch(page, 4)
    if not playing:
        timed_press(page, "Stop")
    trained, shown, session = epoch(page), _readout(page), page.evaluate(f"{SESSION}.session")

    ((port,),) = _routes(folder, "Chrome").values()
    with page.expect_websocket():
        next(replica for replica in replicas if replica.port == port).stop()
        stopped = time.monotonic()
    yield Row("reconnecting after", time.monotonic() - stopped, "s")
    seconds = time.monotonic() - stopped if _is_restored(page, session) else math.nan
    yield Row("work restored, with no click, after", seconds, "s", at_most=PATIENCE)
    settle(page)
    back = epoch(page)
    kept = back >= trained - EPOCHS_BETWEEN_NOTES if playing else _readout(page) == shown
    yield check("the run is kept", kept, f"epoch {trained} before, {back} after")
    timed_press(page, "Step")
    yield check("Step carries on from there", epoch(page) == back + 1)
    timed(page, partial(follow, page, "Your Data"))
    yield check("the table is kept", page.get_by_text(f"Training on {first.name}").is_visible())
    yield Row("another upload", timed_upload(page, workloads.table("second", seed=1)), "s")
    timed(page, partial(follow, page, "XOR"))  # drawn afresh, so from the new server's state
    yield check("the answer is kept", page.get_by_role("radio", name=ANSWER).is_checked())


@contextmanager
def _deployed() -> Iterator[tuple[str, Path, list[Server]]]:
    shared = {"STREAMLIT_SERVER_COOKIE_SECRET": secrets.token_hex(32)}
    with (
        tempfile.TemporaryDirectory() as folder,
        Server(environment=shared) as one,
        Server(environment=shared) as other,
        _nginx(Path(folder), [one, other]) as url,
    ):
        yield url, Path(folder), [one, other]


def _failover(playing: bool) -> Rows:
    with _deployed() as (url, folder, replicas), browsing.chromium() as browser:
        for replica in replicas:  # in a class, both would be warm
            with browsing.laptop(browser) as context:
                browsing.visit(context.new_page(), f"{replica.url}/XOR")
        page = browsing.visit(browsing.laptop(browser).new_page(), f"{url}/Your_Data")
        yield from _lose_a_replica(page, folder, replicas, playing)


def spread(options: Options) -> Rows:
    """a class behind one address"""
    with _deployed() as (url, folder, _):
        yield from _spread(url, folder, options.students or 60)


def at_rest(_: Options) -> Rows:
    """a student's replica is killed after they have trained, answered and stopped"""
    return _failover(playing=False)


def in_play(_: Options) -> Rows:
    """the same, while the run is playing"""
    return _failover(playing=True)


PARTS = (spread, at_rest, in_play)
