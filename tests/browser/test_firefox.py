"""Playwright cannot drive a stock Firefox, so this speaks WebDriver BiDi to it directly."""

import base64
import io
import json
import shutil
import subprocess
from itertools import count

import pytest
from PIL import Image
from websockets.sync.client import connect

from tests.support.harness import free_port

FIREFOX = shutil.which("firefox") or shutil.which("firefox-esr")
PLAY = """(async () => {
    const one = selector => document.querySelector(selector);
    const until = async test => { while (!test()) await new Promise(go => setTimeout(go, 50)); };
    await until(() => one('.fnn-face') && one('.map_marks'));
    one('.st-key-start-side button').click();
    await until(() => one('#fnn-epoch').textContent > 25);
    one('.st-key-stop-side button').click();
    await until(() => one('#fnn-announcement').textContent);
    await new Promise(go => setTimeout(go, 1000));
    const boxes = ['.st-key-map .frame_marks path', '#node-2-0 .fnn-face']
        .map(part => one(part).getBoundingClientRect());
    return JSON.stringify([one('#fnn-announcement').textContent, boxes]);
})()"""


@pytest.fixture
def command(tmp_path):
    if not FIREFOX:
        pytest.skip("No Firefox is installed.")
    port, ids = free_port(), count()
    arguments = ["--headless", "--profile", tmp_path, f"--remote-debugging-port={port}"]
    firefox = subprocess.Popen([FIREFOX, *arguments], stderr=subprocess.PIPE, text=True)
    try:
        assert any("BiDi listening" in line for line in firefox.stderr)
        with connect(f"ws://127.0.0.1:{port}/session", max_size=None, proxy=None) as socket:

            def send(method, **params):
                socket.send(json.dumps({"id": next(ids), "method": method, "params": params}))
                return json.loads(socket.recv(timeout=120))["result"]

            send("session.new", capabilities={})
            yield send
    finally:
        firefox.kill()
        firefox.wait()


def test_xor_plays_and_is_painted_in_firefox(command, server):
    context = command("browsingContext.create", type="tab")["context"]
    command("browsingContext.setViewport", context=context, viewport={"width": 1366, "height": 768})
    command("browsingContext.navigate", context=context, url=f"{server.url}/XOR", wait="complete")
    played = command(
        "script.evaluate", expression=PLAY, target={"context": context}, awaitPromise=True
    )
    announcement, boxes = json.loads(played["result"]["value"])
    assert "test accuracy 100%" in announcement

    picture = command("browsingContext.captureScreenshot", context=context)["data"]
    screen = Image.open(io.BytesIO(base64.b64decode(picture))).convert("RGB")
    for box in boxes:  # orange in the middle, blue towards (1, 1)
        for share, is_on in ((0.5, True), (0.85, False)):
            place = box["left"] + share * box["width"], box["bottom"] - share * box["height"]
            red, _, blue = screen.getpixel(place)
            assert (red > blue) is is_on
