"""A real server on loopback and a real browser, for the browser tests and the benchmarks."""

import os
import shutil
import socket
import subprocess
import sys
import time
from collections.abc import Mapping, Sequence
from http.client import HTTPConnection
from pathlib import Path
from typing import Self

from playwright.sync_api import Browser, Page, Playwright

ROOT = Path(__file__).resolve().parents[2]
_NAMES = "chromium-headless-shell", "chromium", "google-chrome"  # the first costs a quarter less
CHROMIUM = os.environ.get("CHROMIUM") or next(filter(None, map(shutil.which, _NAMES)), None)
LAPTOP, PHONE = (1366, 768), (390, 844)


def free_port() -> int:
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return int(probe.getsockname()[1])


class Server:
    """`streamlit run`, as a context manager. `prefix` can pin it to a core."""

    def __init__(
        self,
        script: Path = ROOT / "streamlit_app.py",
        prefix: Sequence[str] = (),
        environment: Mapping[str, str] | None = None,
        options: Sequence[str] = (),
    ) -> None:
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self._environment = {**os.environ, "PYTHONPATH": str(ROOT), **(environment or {})}
        self._command = [
            *prefix,
            *(sys.executable, "-m", "streamlit", "run", str(script)),
            *("--server.address=127.0.0.1", f"--server.port={self.port}"),
            "--server.headless=true",
            *options,
        ]

    def start(self) -> None:
        self.process = subprocess.Popen(
            self._command, cwd=ROOT, env=self._environment, stdout=subprocess.DEVNULL
        )
        for _ in range(600):
            try:
                connection = HTTPConnection("127.0.0.1", self.port, timeout=5)
                connection.request("GET", "/_stcore/health")
                if connection.getresponse().status == 200:
                    return
            except OSError:
                pass
            time.sleep(0.1)
        self.stop()
        raise TimeoutError("The server did not start within a minute.")

    def stop(self) -> None:
        self.process.kill()
        self.process.wait()

    def __enter__(self) -> Self:
        self.start()
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()


def launch(playwright: Playwright) -> Browser:
    return playwright.chromium.launch(executable_path=CHROMIUM)


def press(page: Page, name: str) -> None:
    page.get_by_role("button", name=name, exact=True).first.click()


def epoch(page: Page) -> int:
    return int(page.inner_text("#fnn-epoch"))


def settle(page: Page) -> None:
    """Wait until no rerun is under way, and the figure, if there is one, has been painted."""
    page.wait_for_function(
        """() => {
            const one = selector => document.querySelector(selector);
            const idle = one('[data-test-script-state=notRunning] .stMain h1')
                && !one('[data-testid=stSkeleton]') && (!one('.st-key-graph') || one('.fnn-face'));
            window.idleSince = idle ? (window.idleSince ?? performance.now()) : undefined;
            if (!(performance.now() - window.idleSince > 200)) return false;
            return delete window.idleSince;
        }""",
        timeout=120_000,
    )
